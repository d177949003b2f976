/** Node's flags for a process that says, as it exits, the most memory that it had. */
export const REPORT_PEAK = [
  "--import",
  `data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))`,
];

export const peakMbIn = (stderr: string) => Number(stderr.split("peak").at(-1)) / 1024;

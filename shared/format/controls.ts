/** Characters that move the cursor, start an escape sequence or reverse the text around them. */
export const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
export const CONTROLS_BUT_NEWLINE = new RegExp(`(?!\\n)${CONTROLS.source}`, "gu");

/** A control character in a form that shows, and does nothing. */
export const escaped = (control: string) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;

import { escaped } from "../../../shared/format/controls.ts";

/**
 * All of a page's data comes through here. A bidi control in a name would turn around the text after it, in charts and
 * tooltips too, so it is spelt out as on the terminal. JSON holds one only inside a string, and never escapes it.
 */
export async function readJson<Value>(response: Response): Promise<Value> {
  const json = await response.text();
  return JSON.parse(json.replace(/\p{Bidi_Control}/gu, (control) => `\\${escaped(control)}`));
}

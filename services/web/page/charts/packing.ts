/** Gives each container of a node a place in its memory, so that none hides another on the timeline. */
import Heap from "tinyqueue";

interface Sized {
  mb: number;
  fromMs: number;
  toMs?: number | undefined;
}

/** A container is in several pieces when the free memory was, too. */
export interface Piece<Span> {
  span: Span;
  offsetMb: number;
  mb: number;
}

interface Gap {
  offsetMb: number;
  mb: number;
}

/** The spans come in order of their start. What overcommits the node lies beyond its size. */
export function pack<Span extends Sized>(spans: readonly Span[], nodeMb: number): Piece<Span>[] {
  const endOf = ({ span }: Piece<Span>) => span.toMs ?? Number.MAX_VALUE;
  const running = new Heap<Piece<Span>>([], (a, b) => endOf(a) - endOf(b));
  const gaps: Gap[] = [{ offsetMb: 0, mb: Number.MAX_SAFE_INTEGER }];
  const pieces: Piece<Span>[] = [];
  for (const span of spans) {
    for (let top = running.peek(); top && endOf(top) <= span.fromMs; top = running.peek()) {
      free(gaps, top);
      running.pop();
    }
    const whole = gaps.findIndex((gap) => gap.mb >= span.mb && gap.offsetMb + span.mb <= nodeMb);
    for (let leftMb = span.mb; leftMb > 0; ) {
      const piece = { span, ...take(gaps, Math.max(whole, 0), leftMb) };
      pieces.push(piece);
      running.push(piece);
      leftMb -= piece.mb;
    }
  }
  return pieces;
}

function take(gaps: Gap[], index: number, wantedMb: number): Gap {
  const gap = gaps[index] as Gap;
  const taken = { offsetMb: gap.offsetMb, mb: Math.min(gap.mb, wantedMb) };
  gap.offsetMb += taken.mb;
  gap.mb -= taken.mb;
  if (gap.mb === 0) gaps.splice(index, 1);
  return taken;
}

/** Keeps the gaps in order, and joins those that touch. The last gap is endless, so there is always a next. */
function free(gaps: Gap[], { offsetMb, mb }: Gap): void {
  const index = gaps.findIndex((gap) => gap.offsetMb > offsetMb);
  gaps.splice(index, 0, { offsetMb, mb });
  for (const at of [index, index - 1]) {
    const [low, high] = [gaps[at], gaps[at + 1]];
    if (!low || !high || low.offsetMb + low.mb < high.offsetMb) continue;
    low.mb += high.mb;
    gaps.splice(at + 1, 1);
  }
}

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
  endMs: number;
}

interface Gap {
  offsetMb: number;
  mb: number;
}

/** The spans come in order of their start. What overcommits the node lies beyond its size. */
export function pack<Span extends Sized>(spans: readonly Span[], nodeMb: number): Piece<Span>[] {
  const running = new Heap<Piece<Span>>([], (a, b) => a.endMs - b.endMs);
  const gaps: Gap[] = [{ offsetMb: 0, mb: Number.MAX_SAFE_INTEGER }];
  const pieces: Piece<Span>[] = [];
  for (const span of spans) {
    for (let top = running.peek(); top && top.endMs <= span.fromMs; top = running.peek()) {
      free(gaps, top);
      running.pop();
    }
    const whole = gaps.findIndex((gap) => gap.mb >= span.mb && gap.offsetMb + span.mb <= nodeMb);
    for (let leftMb = span.mb; leftMb > 0; ) {
      const piece = take(gaps, Math.max(whole, 0), span, leftMb);
      pieces.push(piece);
      running.push(piece);
      leftMb -= piece.mb;
    }
  }
  return pieces;
}

function take<Span extends Sized>(gaps: Gap[], index: number, span: Span, wantedMb: number): Piece<Span> {
  const gap = gaps[index] as Gap;
  const endMs = span.toMs ?? Number.MAX_SAFE_INTEGER;
  const taken = { span, offsetMb: gap.offsetMb, mb: Math.min(gap.mb, wantedMb), endMs };
  gap.offsetMb += taken.mb;
  gap.mb -= taken.mb;
  if (gap.mb === 0) gaps.splice(index, 1);
  return taken;
}

/** Keeps the gaps in order, and joins those that touch. The last gap is endless, so there is always a next. */
function free(gaps: Gap[], { offsetMb, mb }: Gap): void {
  const index = gaps.findIndex((gap) => gap.offsetMb > offsetMb);
  const [below, above] = [gaps[index - 1], gaps[index] as Gap];
  if (offsetMb + mb === above.offsetMb) {
    above.offsetMb = offsetMb;
    above.mb += mb;
  } else gaps.splice(index, 0, { offsetMb, mb });
  if (below && below.offsetMb + below.mb === offsetMb) below.mb += gaps.splice(index, 1)[0]?.mb ?? 0;
}

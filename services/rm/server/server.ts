import { NameMap } from "../../../shared/name-map.ts";
import { type CallError, Refusal } from "../../../shared/protocol/errors.ts";
import { type Address, type Role, RUNNER, roleOf } from "../../../shared/protocol/ids.ts";
import type { Call, Reply, ReplyBody, Request } from "../../../shared/protocol/messages.ts";
import { replyTo } from "../../../shared/runtime/rpc.ts";
import type { ActiveRm } from "../active-rm.ts";
import { amCalls } from "./am-calls.ts";
import { clientCalls } from "./client-calls.ts";
import { nmCalls } from "./nm-calls.ts";

/** Answers now or later, or not at all if the caller should try again, or throws a `Refusal`. */
export type Handler<C extends Call> = (
  rm: ActiveRm,
  request: Request<C>,
  answer: (body: ReplyBody<C>) => void,
) => void;

export type Handlers<Calls> = { [C in keyof Calls & Call]: Handler<C> };

const HANDLERS: Record<Role, { [C in Call]?: Handler<C> }> = {
  am: amCalls,
  nm: nmCalls,
  client: clientCalls,
  rm: {},
};

/** Enough to give a reply again. It is overwritten in place, which spares the collector a reply for each beat. */
type LastAnswer = { -readonly [Key in "life" | "n" | "body" | "error"]: Reply[Key] };

/** Routes each request by who sent it. A repeat gets the same reply, and a superseded one is dropped. */
export class Server {
  readonly #rm: ActiveRm;
  /** Of each AM and NM. Clients' calls are safe to repeat, so they need none. */
  readonly #lastReplies = new NameMap<LastAnswer>();

  constructor(rm: ActiveRm) {
    this.#rm = rm;
  }

  serve(request: Request): void {
    const { from, call, life, n } = request;
    const role = roleOf(from);
    const last = this.#lastReplies.get(from);
    if (last && (life < last.life || (life === last.life && n <= last.n))) {
      if (life === last.life && n === last.n) this.#send(request, last.body, last.error);
      return;
    }
    try {
      const handler = HANDLERS[role][call] as Handler<Call> | undefined;
      if (!handler) throw new Refusal("AccessControlException", `The RM does not take ${call} from ${from}`);
      handler(this.#rm, request, (body) => this.#answer(request, role, body, undefined));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { name, message } = error;
      this.#rm.context.log.debug({ from, call, name }, message);
      if (from === RUNNER) this.#rm.context.emit({ type: "refused", from, call, reason: message });
      this.#answer(request, role, undefined, { name, message });
    }
  }

  #answer(
    request: Request,
    role: Role,
    body: ReplyBody<Call> | undefined,
    error: CallError | undefined,
  ): void {
    const { from, life, n } = request;
    if (role === "nm" || (role === "am" && this.#rm.attempts.get(from))) {
      const last = this.#lastReplies.get(from);
      if (last) {
        last.life = life;
        last.n = n;
        last.body = body;
        last.error = error;
      } else this.#lastReplies.set(from, { life, n, body, error });
    }
    this.#send(request, body, error);
  }

  #send(request: Request, body: ReplyBody<Call> | undefined, error: CallError | undefined): void {
    const { context, epoch } = this.#rm;
    context.send(replyTo(request, context.address, epoch, body, error));
  }

  forget(peer: Address): void {
    this.#lastReplies.delete(peer);
  }
}

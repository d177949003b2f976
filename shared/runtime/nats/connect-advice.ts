/** Why a NATS server would not have us, in words that say what to change. */
import { ErrorCode, type NatsError } from "nats";
import type { NatsAccess } from "./connect.ts";

const NEEDED_SUBJECTS = ["usurp.", "usurp-internal.", "usurp-join.", "_INBOX.", "$JS.API."];

const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)/;

export function whyNotConnected({ code = "", message, chainedError }: NatsError, access: NatsAccess): string {
  const { user, token, creds, nkey, tlsCa, tlsCert, tlsKey } = access;
  if (UNTRUSTED.test(code)) {
    return tlsCa
      ? `its certificate is not from the authority in ${tlsCa}`
      : "its certificate is from an unknown authority. Name that with --tlsca";
  }
  if (message.startsWith("nkeys:") || code === ErrorCode.BadCreds) {
    return nkey ? `${nkey} holds no NKey seed` : `${creds} holds no JWT with its seed`;
  }
  switch (code) {
    case ErrorCode.ConnectionRefused:
      return "nothing listens there. Start the server first, or check the port";
    case "ENOTFOUND":
    case "EAI_AGAIN":
      return "its host's name is unknown";
    case ErrorCode.AuthorizationViolation:
      return user || token || creds || nkey
        ? "it refused these credentials"
        : "it wants credentials. Give --user and --password, or --token, --creds or --nkey";
    case ErrorCode.ServerOptionNotAvailable:
      return "it does not offer TLS, which tls://, --tlsca and --tlscert ask for";
    case ErrorCode.Tls:
      return tlsCert
        ? `${tlsCert} and ${tlsKey} must be a certificate and its key, in PEM (${chainedError?.message})`
        : (chainedError?.message ?? message);
    case ErrorCode.Timeout:
      // A server that refuses our certificate hangs up, and the client reports only the silence.
      return `no answer. Check that this is its port for clients, and whether it wants ${tlsCert ? "another" : "a"} --tlscert`;
    default:
      return message;
  }
}

/** Nothing for any other subject: a stranger's request can name one for its reply. */
export function denial(denied: NatsError["permissionContext"]): Error | undefined {
  if (!denied || !NEEDED_SUBJECTS.some((prefix) => denied.subject.startsWith(prefix))) return undefined;
  const needed = NEEDED_SUBJECTS.map((prefix) => `${prefix}>`).join(" ");
  return new Error(`NATS denies this user ${denied.subject}. It must publish and subscribe to: ${needed}`);
}

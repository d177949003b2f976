/** What a round's searches know of the nodes. They come back to the same ones often. */
import type { Resource } from "../../../../shared/protocol/resource.ts";
import type { AppAccount, Container, Node } from "../../policy.ts";
import type { Asker } from "./asker.ts";
import { type Candidate, inListOrder } from "./candidate.ts";
import type { Donors } from "./donors.ts";
import { roomLater } from "./room.ts";

const isUnwarned = ({ container }: Candidate) => !container.notice;

type Test<Given> = (candidate: Candidate, given: Given, site: Site) => boolean;
const isFreelyGiven: Test<Asker> = (candidate, asker, site) => site.givesFreely(candidate, asker);
const isBefore = (candidate: Candidate, last: Candidate) => inListOrder(candidate, last) < 0;

export class Site {
  readonly node: Node;
  /** The last search to try it. */
  triedBy: object | undefined;
  readonly #donors: Donors;
  readonly #usedMb: number;
  #sheds = false;
  /** The room once the warned containers have gone. */
  #roomMb = 0;
  #roomVcores = 0;
  /** The last survey to come here, and the room that it has found. */
  #survey = 0;
  #foundMb = 0;
  #candidates: Candidate[] | undefined;

  constructor(node: Node, donors: Donors) {
    this.node = node;
    this.#donors = donors;
    this.#usedMb = node.used.memory;
    this.refresh();
  }

  /** For any asker, and in no order. */
  get candidates(): readonly Candidate[] {
    this.#candidates ??= this.#donors.candidatesAmong(this.node.containers);
    return this.#candidates;
  }

  refresh(): void {
    const { memory, vcores } = roomLater(this.node);
    this.#roomMb = memory;
    this.#roomVcores = vcores;
    this.#sheds = this.node.warned.count > 0;
    this.#candidates = this.#candidates?.filter(isUnwarned);
  }

  /** Whether the rules would allow the take, whatever else were taken here. If not, they still might. */
  givesFreely({ am, donor }: Candidate, asker: Asker): boolean {
    return !am && donor.freeMbFor(asker) > this.#usedMb;
  }

  plainlyHolds(asker: Asker): boolean {
    return this.wouldHold(asker.ask.size, isFreelyGiven, asker);
  }

  /** Those that are earlier in the list than `last`, in order, if they would make room for the size. */
  candidatesBefore(last: Candidate | undefined, size: Resource): Candidate[] | undefined {
    if (!last) return this.candidates.toSorted(inListOrder);
    if (!this.wouldHold(size, isBefore, last)) return undefined;
    return this.candidates.filter((one) => isBefore(one, last)).sort(inListOrder);
  }

  /** Whether taking the candidates that pass the test would make room for the size. `given` spares it a closure. */
  wouldHold<Given>(size: Resource, test: Test<Given>, given: Given): boolean {
    const { candidates } = this;
    let memory = size.memory - this.#roomMb;
    let vcores = size.vcores - this.#roomVcores;
    for (let index = 0; index < candidates.length && (memory > 0 || vcores > 0); index++) {
      const candidate = candidates[index] as Candidate;
      if (!test(candidate, given, this)) continue;
      memory -= candidate.size.memory;
      vcores -= candidate.size.vcores;
    }
    return memory <= 0 && vcores <= 0;
  }

  /** Adds to the room that the survey has found here, and returns that. It seldom needs to read the container. */
  gatherMb(survey: number, container: Container, sizeMb: number): number {
    if (this.#survey !== survey) this.#foundMb = this.#roomMb;
    this.#survey = survey;
    if (!this.#sheds || !container.notice) this.#foundMb += sizeMb;
    return this.#foundMb;
  }
}

/** An app's containers, with the size and the site of each. */
interface Spread {
  readonly containers: readonly Container[];
  readonly sizesMb: readonly number[];
  readonly sites: readonly Site[];
}

export class Sites {
  readonly #donors: Donors;
  readonly #byNode = new Map<Node, Site>();
  readonly #spreads = new Map<AppAccount, Spread>();
  #surveys = 0;

  constructor(donors: Donors) {
    this.#donors = donors;
  }

  of(node: Node): Site {
    let site = this.#byNode.get(node);
    if (!site) {
      site = new Site(node, this.#donors);
      this.#byNode.set(node, site);
    }
    return site;
  }

  /** To be called after takes from the node, and after a claim on it. */
  refresh(node: Node): void {
    this.#byNode.get(node)?.refresh();
  }

  /** Whether taking all that the apps have would free this much on any node. It is far faster than trying each. */
  survey(apps: readonly AppAccount[], wantedMb: number): boolean {
    const survey = ++this.#surveys;
    return apps.some((app) => {
      const { containers, sizesMb, sites } = this.#spreadOf(app);
      return sites.some(
        (site, at) => site.gatherMb(survey, containers[at] as Container, sizesMb[at] as number) >= wantedMb,
      );
    });
  }

  #spreadOf(app: AppAccount): Spread {
    let spread = this.#spreads.get(app);
    if (!spread) {
      const { containers } = app;
      const sizesMb = containers.map(({ size }) => size.memory);
      spread = { containers, sizesMb, sites: containers.map(({ node }) => this.of(node)) };
      this.#spreads.set(app, spread);
    }
    return spread;
  }
}

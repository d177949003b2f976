/** Which node to make room on. */
import { NOTHING } from "../../../../shared/protocol/resource.ts";
import type { Cluster, Container, Node, Queue } from "../../policy.ts";
import type { Asker } from "./asker.ts";
import { type Candidate, inListOrder } from "./candidate.ts";
import type { Donors } from "./donors.ts";
import type { NamedHosts } from "./named-hosts.ts";
import { fewRackNodes, isFirm, mayClaim, onlyNamedHosts, queueAtMaxLater } from "./room.ts";
import type { Site, Sites } from "./sites.ts";
import { plainTakes, type Take, Taking } from "./taking.ts";

export interface Solution {
  readonly node: Node;
  /** In the order of the list of candidates. */
  readonly takes: readonly Take[];
}

/** The best of this many nodes that fit wins. */
const NODES_COMPARED = 8;
/** Where few nodes fit, this many that do not, after one that does, end the search. */
const MISSES_ALLOWED = 32;

/** An ask that is bound to racks this small, and this small a part of the cluster, compares all their nodes. */
const FEW_NODES = 128;
const FEW_OF = 8;

const SPARE_CANDIDATES = 16;

const NODES_BEFORE_SURVEY = 4;
/** A survey counts about this many containers in the time that it takes to try a node. */
const SURVEYED_PER_NODE = 256;

/** For one container of one ask. It leaves the books as it found them. */
export class Search {
  readonly #asker: Asker;
  readonly #donors: Donors;
  readonly #sites: Sites;
  readonly #cluster: Cluster;
  /** The lowest queue whose maximum stands in the way. */
  readonly #full: Queue | undefined;
  readonly #forHeadroom: Container[] = [];
  /** Nodes tried, those that fit with no AM taken, and those since the first that do not. */
  #tried = 0;
  #found = 0;
  #misses = 0;
  #surveyAt = NODES_BEFORE_SURVEY;
  /**
   * To try an AM is to try all of its app, so that waits until tasks alone are known not to do. Until then, these are
   * the nodes where one might help.
   */
  #ifAmsMayGo: Site[] | undefined = [];
  #best: (Solution & { last: Candidate }) | undefined;

  constructor(asker: Asker, donors: Donors, sites: Sites, cluster: Cluster) {
    this.#asker = asker;
    this.#donors = donors;
    this.#sites = sites;
    this.#cluster = cluster;
    this.#full = queueAtMaxLater(asker.account.queue, asker.ask.size);
  }

  /** Tries named hosts, the nodes of the candidates below `scope`, and `withRoom`, where only a maximum is in the way. */
  run(hosts: NamedHosts, scope: Queue, withRoom: Node | undefined): Solution | undefined {
    const { ask } = this.#asker;
    if (this.#full && !this.#listForHeadroom(this.#full)) return undefined;
    if (ask.places.size > 0) this.#considerNamedHosts(hosts);
    if (this.#found === 0 && !onlyNamedHosts(ask, this.#cluster)) {
      const { partition } = this.#asker.account.queue;
      const few = fewRackNodes(ask, partition, Math.min(FEW_NODES, partition.nodes.size / FEW_OF));
      // Under a maximum, the first take may be on another node.
      const sieve = { size: ask.size, firstTakesOnly: !this.#full };
      if (few) for (const node of few) this.#consider(node);
      else this.#donors.some(this.#asker, scope, (candidate) => this.#endsAt(candidate), sieve);
      if (withRoom) this.#consider(withRoom);
    }
    this.#turnToAms();
    return this.#best;
  }

  #turnToAms(): void {
    const sites = this.#ifAmsMayGo;
    if (!sites || this.#found > 0) return;
    this.#ifAmsMayGo = undefined;
    for (const site of sites) this.#tryNode(site);
  }

  /**
   * Room under a maximum can be made on any node. The first few candidates below each full queue are enough. Returns
   * false if the lowest has none that could be the first to go.
   */
  #listForHeadroom(lowest: Queue): boolean {
    const { size } = this.#asker.ask;
    // No take from outside a queue has any bearing on one within it.
    if (!this.#donors.some(this.#asker, lowest, () => true, { size: NOTHING, firstTakesOnly: true }))
      return false;
    const wanted = SPARE_CANDIDATES + size.memory / this.#cluster.scheduler.minAllocation.memory;
    for (let full: Queue | undefined = lowest; full?.parent; full = queueAtMaxLater(full.parent, size)) {
      const enough = this.#forHeadroom.length + wanted;
      this.#donors.some(this.#asker, full, (candidate) => this.#forHeadroom.push(candidate) >= enough);
    }
    return true;
  }

  #considerNamedHosts(hosts: NamedHosts): void {
    hosts.walk(this.#asker.ask, (node) => {
      this.#consider(node);
      return this.#seenEnough;
    });
  }

  #endsAt(candidate: Container): boolean {
    if (candidate.am) this.#turnToAms();
    this.#consider(candidate.node);
    // No node that is yet to be tried has a victim this early in the list.
    const best = this.#best;
    if ((best && best.last.container === candidate) || this.#seenEnough) return true;
    return this.#tried >= this.#surveyAt && !best && this.#surveyRulesOut();
  }

  get #seenEnough(): boolean {
    const triedAll = this.#tried === this.#asker.account.queue.partition.nodes.size;
    return triedAll || this.#found >= NODES_COMPARED || this.#misses >= MISSES_ALLOWED;
  }

  /** Surveys once, and only when trying nodes in vain has cost as much as that will. */
  #surveyRulesOut(): boolean {
    const apps = this.#donors.appsFor(this.#asker);
    this.#surveyAt = Math.ceil(apps.reduce((sum, { used }) => sum + used.count, 0) / SURVEYED_PER_NODE);
    if (this.#tried < this.#surveyAt) return false;
    this.#surveyAt = Infinity;
    return !this.#sites.survey(apps, this.#asker.ask.size.memory);
  }

  #consider(node: Node): void {
    const site = this.#sites.of(node);
    if (site.triedBy === this || !node.counted) return;
    site.triedBy = this;
    this.#tried++;
    if (!this.#cluster.responsive(node) || !mayClaim(this.#asker.ask, node)) return;
    const foundBefore = this.#found > 0;
    if (this.#tryNode(site)) this.#found++;
    else if (foundBefore) this.#misses++;
    else if (this.#full || node.amUsed.count > 0) this.#ifAmsMayGo?.push(site);
  }

  /** Returns whether it fits with no AM taken. Most nodes of a large cluster plainly do, and need no trial takes. */
  #tryNode(site: Site): boolean {
    const asker = this.#asker;
    if (this.#full || !site.plainlyHolds(asker)) return this.#tryTaking(site);
    const contenders = site.candidatesBefore(this.#best?.last, asker.ask.size);
    if (!contenders) return true;
    const takes = plainTakes(asker, site, contenders);
    return takes ? this.#compare(site, takes, contenders) : this.#tryTaking(site);
  }

  #tryTaking(site: Site): boolean {
    const asker = this.#asker;
    if (!site.wouldHold(asker.ask.size, (one, search) => search.#mayTake(one), this)) return false;
    const candidates = this.#candidatesFor(site);
    const takes = new Taking(asker, site.node, candidates, this.#cluster).find();
    return takes !== undefined && this.#compare(site, takes, candidates);
  }

  #compare({ node }: Site, takes: readonly Take[], candidates: readonly Candidate[]): boolean {
    const victim = takes.at(-1)?.victim;
    const last = candidates.find(({ container }) => container === victim);
    if (!last) return false;
    if (!this.#best || inListOrder(last, this.#best.last) < 0) this.#best = { node, takes, last };
    return !last.am;
  }

  /** In the order of the list. */
  #candidatesFor(site: Site): Candidate[] {
    const within = this.#full
      ? this.#donors.candidatesAmong(new Set([...site.node.containers, ...this.#forHeadroom]))
      : site.candidates;
    return within.filter((one) => this.#mayTake(one)).sort(inListOrder);
  }

  #mayTake({ am, donor, container }: Candidate): boolean {
    return !(am && this.#ifAmsMayGo) && donor.approachableBy(this.#asker) && mayLose(container);
  }
}

/** An AM is spared while its app has a claim, and so is a task whose room would only fill its own app's claim. */
function mayLose({ am, account, app, node }: Container): boolean {
  if (account.held.count === 0) return !am || account.queue.spec.amPreemptable;
  return !am && !node.holds.some((hold) => isFirm(hold) && hold.ask.app === app);
}

export interface Route {
  name: string;
  description?: string;
}

export interface Candidate {
  capability: string;
  /** From 0 to 1. */
  score: number;
}

export interface Routing {
  /** Null when nothing fits clearly. */
  capability: string | null;
  /** The nearest capabilities, best first. */
  candidates: Candidate[];
}

/** Picks the capability for a goal. `routes` is the same array for as long as the Pawprints stay the same. */
export interface Router {
  route(objective: string, routes: readonly Route[]): Routing | Promise<Routing>;
}

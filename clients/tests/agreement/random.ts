import { createHash } from "node:crypto";

/** Random choices that a seed repeats. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: number) {}

  below(bound: number): number {
    return createHash("md5").update(`${this.seed} ${this.draws++}`).digest().readUInt32LE() % bound;
  }

  oneIn(chances: number): boolean {
    return this.below(chances) === 0;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }
}

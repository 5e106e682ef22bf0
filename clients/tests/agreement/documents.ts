import * as graphql from "graphql";
import { Random } from "./random.ts";
import { isKnown, Values } from "./values.ts";

export type Request = { query: string; variables: Record<string, unknown> };

const maxDepth = 4;
const wrongSelections = ["unknown", "...Unknown", "... on Unknown {__typename}", "... on PageInfo {__typename}", "__typename {id}",
  "__typename(a: 1)", "__typename @unknown", "__typename @skip", "__typename @skip(if: true) @skip(if: true)", "__typename @deprecated"];
// The order of possible types is not specified, so their names are left out.
const typeLists = "{name kind fields {name} interfaces {name} possibleTypes {kind} enumValues {name} inputFields {name}}";

/** Writes one random request for a schema. Half of the seeds give one with mistakes in it. */
export class Author {
  private readonly random: Random;
  private readonly values: Values;
  private readonly fragments: string[] = [];
  private aliases = 0;

  constructor(
    private readonly schema: graphql.GraphQLSchema,
    ids: Record<string, string[]>,
    private readonly seed: number,
  ) {
    this.random = new Random(seed);
    this.values = new Values(this.random, ids, () => this.isFaulty(8));
  }

  request(kind: "query" | "mutation"): Request {
    const body = this.selections(kind === "query" ? this.schema.getQueryType()! : this.schema.getMutationType()!, 0);
    const { definitions, variables } = this.values;
    if (this.isFaulty(20)) definitions.push("$unused: Int");
    return { query: `${kind} ${definitions.length ? `(${definitions})` : ""} ${body} ${this.fragments.join(" ")}`, variables };
  }

  private isFaulty(chances: number): boolean {
    return this.seed % 2 === 1 && this.random.oneIn(chances);
  }

  private selections(parent: graphql.GraphQLCompositeType, depth: number): string {
    const selections = Array.from({ length: 1 + this.random.below(3) }, () => {
      if (this.isFaulty(60)) return this.random.pick(wrongSelections);
      if (depth < maxDepth && this.random.oneIn(graphql.isAbstractType(parent) ? 2 : 7)) return this.fragment(parent, depth);
      if (parent === this.schema.getQueryType() && this.random.oneIn(15)) return this.introspection();
      return this.field(parent, depth);
    });
    return `{${selections.join(" ")}}`;
  }

  private introspection(): string {
    const names = Object.keys(this.schema.getTypeMap()).filter((name) => !name.startsWith("__"));
    return `a${this.aliases++}: __type(name: "${this.random.pick([...names, "Unknown"])}") ${typeLists}`;
  }

  private fragment(parent: graphql.GraphQLCompositeType, depth: number): string {
    const related = graphql.isAbstractType(parent) ? this.schema.getPossibleTypes(parent) : [parent, ...parent.getInterfaces()];
    const condition = this.random.pick<graphql.GraphQLCompositeType>(related);
    const body = this.selections(condition, depth + 1);
    if (this.random.oneIn(2)) return `... on ${condition} ${this.directive()} ${body}`;
    const name = `F${this.fragments.length}`;
    this.fragments.push(`fragment ${name} on ${condition} ${body}`);
    return `...${name} ${this.directive()} ...${name} ${this.directive()}`;
  }

  private directive(): string {
    if (!this.random.oneIn(8)) return "";
    const condition = this.values.literal(new graphql.GraphQLNonNull(graphql.GraphQLBoolean), "");
    return `@${this.random.pick(["skip", "include"])}(if: ${condition})`;
  }

  private field(parent: graphql.GraphQLCompositeType, depth: number): string {
    const fields = Object.values(graphql.isUnionType(parent) ? {} : parent.getFields())
      .filter(({ name }) => name !== "now") // The time differs between two answers.
      .filter((field) => field.args.every((argument) => isKnown(argument.type)))
      .filter((field) => depth < maxDepth || graphql.isLeafType(graphql.getNamedType(field.type)));
    if (fields.length === 0 || this.random.oneIn(15)) return "__typename";
    const field = this.random.pick(fields);
    const result = graphql.getNamedType(field.type);
    const given = field.args
      .filter((argument) => (graphql.isRequiredArgument(argument) ? !this.isFaulty(20) : this.random.oneIn(argument.name === "after" ? 8 : 2)))
      .map((argument) => `${argument.name}: ${this.values.literal(argument.type, result.name.toLowerCase())}`);
    // Fields that share a key are merged if they can be, and are a mistake otherwise.
    const ownKey = field.args.length > 0 || this.random.oneIn(5) ? `a${this.aliases++}:` : "";
    const key = this.isFaulty(8) ? "shared:" : ownKey;
    const head = `${key} ${field.name} ${given.length ? `(${given})` : ""} ${this.directive()}`;
    return graphql.isCompositeType(result) && !this.isFaulty(60) ? `${head} ${this.selections(result, depth + 1)}` : head;
  }
}

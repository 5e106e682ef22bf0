import * as graphql from "graphql";
import type { Random } from "./random.ts";

const scalars: Record<string, unknown[]> = {
  Int: [0, 1, 2, 2, 3, 3, -1],
  Float: [30.25, 120, 4.5],
  String: ["", "a", "茶", 'a "quote"\n'],
  Boolean: [true, false],
  Time: ["2030-01-31T18:00:00+08:00"],
  Date: ["2030-01-31"],
};

/** Each is wrong for most types. */
const misfits = [null, true, 1.5, 7, 2 ** 31, "2", "text", [], [null], [[1]], {}, { unknown: 1 }];
const misfitLiterals = ["null", "true", "1.5", "7", "2147483648", '"2"', "WORD", "[]", "[null]", "[[1]]", "{}", "{unknown: 1}", "$unknown"];

/** Whether values of the type can be made up, which those of Upload cannot. */
export function isKnown(type: graphql.GraphQLInputType): boolean {
  const named = graphql.getNamedType(type);
  return !graphql.isScalarType(named) || named.name === "ID" || named.name in scalars;
}

/** Makes the arguments of one request, and the variables that they read. */
export class Values {
  readonly definitions: string[] = [];
  readonly variables: Record<string, unknown> = {};

  constructor(
    private readonly random: Random,
    /** Real IDs, by the lower-case name of their type. */
    private readonly ids: Record<string, string[]>,
    private readonly isFaulty: () => boolean,
  ) {}

  /** Returns a literal, which may be or hold a variable. The hint is the name of the type that an ID should have. */
  literal(type: graphql.GraphQLInputType, hint: string, isConstant = false): string {
    if (this.isFaulty()) return this.random.pick(misfitLiterals);
    if (!isConstant && this.random.oneIn(3)) return this.variable(type, hint);
    const nullable = graphql.getNullableType(type);
    if (nullable === type && this.random.oneIn(10)) return "null";
    if (graphql.isListType(nullable)) {
      const isAlone = this.random.oneIn(3);
      const item = this.literal(nullable.ofType, hint, isConstant || isAlone);
      return isAlone ? item : `[${item}]`;
    }
    if (graphql.isInputObjectType(nullable)) {
      return `{${this.fieldsOf(nullable).map((field) => `${field.name}: ${this.literal(field.type, hint, isConstant)}`)}}`;
    }
    const leaf = this.leaf(nullable as graphql.GraphQLLeafType, hint);
    return graphql.isEnumType(nullable) ? String(leaf) : JSON.stringify(leaf);
  }

  private variable(type: graphql.GraphQLInputType, hint: string): string {
    const name = `v${this.definitions.length}`;
    const hasDefault = this.random.oneIn(3);
    // With a default, a nullable variable may stand in a non-null place.
    const declared = hasDefault || this.isFaulty() ? graphql.getNullableType(type) : type;
    const defaultValue = hasDefault ? ` = ${this.literal(type, hint, true)}` : "";
    this.definitions.push(`$${name}: ${this.isFaulty() ? this.random.pick(["Int", "[ID]", "Blog", "Unknown"]) : declared}${defaultValue}`);
    const isOmitted = graphql.isNonNullType(declared) ? this.isFaulty() : this.random.oneIn(3);
    if (!isOmitted) this.variables[name] = this.json(declared, hint);
    return `$${name}`;
  }

  private json(type: graphql.GraphQLInputType, hint: string): unknown {
    if (this.isFaulty()) return this.random.pick(misfits);
    const nullable = graphql.getNullableType(type);
    if (nullable === type && this.random.oneIn(10)) return null;
    if (graphql.isListType(nullable)) {
      const item = this.json(nullable.ofType, hint);
      return this.random.oneIn(3) ? item : [item];
    }
    if (graphql.isInputObjectType(nullable)) {
      return Object.fromEntries(this.fieldsOf(nullable).map((field) => [field.name, this.json(field.type, hint)]));
    }
    return this.leaf(nullable as graphql.GraphQLLeafType, hint);
  }

  private fieldsOf(type: graphql.GraphQLInputObjectType): graphql.GraphQLInputField[] {
    const isWanted = (field: graphql.GraphQLInputField) => (graphql.isRequiredInputField(field) ? !this.isFaulty() : this.random.oneIn(4));
    return Object.values(type.getFields()).filter((field) => isKnown(field.type) && isWanted(field));
  }

  private leaf(type: graphql.GraphQLLeafType, hint: string): unknown {
    if (graphql.isEnumType(type)) return this.random.pick(type.getValues()).name;
    if (type.name === "ID") return this.random.pick(this.ids[hint] ?? [...Object.values(this.ids).flat(), 7]);
    return this.random.pick(scalars[type.name]);
  }
}

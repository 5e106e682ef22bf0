import * as graphql from "graphql";
import type { Request } from "./documents.ts";

type Path = readonly (string | number)[];
export type Answer = {
  data?: any;
  errors?: readonly { message: string; path?: Path; extensions?: { code?: unknown } }[];
};

/** An object in the reference's answer: the fields that lead to it, and its path in the answer to those alone. */
type Found = { __typename?: string; opening: string; closing: string; path: Path };

/** The message for a value that the server did not tell, since the failure of another item made its list null. */
export const untold = "untold";

/**
 * Runs a request in graphql-js. Its resolvers have no data of their own: each asks the server for its one field, in
 * a query with no variable, fragment spread, directive or sibling. All the rest is the work of graphql-js.
 */
export async function runReference(
  schema: graphql.GraphQLSchema,
  request: Request,
  askPlainly: (query: string) => Promise<Answer>,
): Promise<Answer> {
  const fieldResolver: graphql.GraphQLFieldResolver<Found, unknown> = async (parent, values, _, info) => {
    const given = info.parentType
      .getFields()
      [info.fieldName].args.filter((argument) => argument.name in values)
      .map((argument) => `${argument.name}: ${graphql.print(graphql.astFromValue(values[argument.name], argument.type)!)}`);
    const isLeaf = graphql.isLeafType(graphql.getNamedType(info.returnType));
    const field = `${parent.opening} ... on ${info.parentType} { v: ${info.fieldName} ${given.length ? `(${given})` : ""}`;
    const answer = await askPlainly(`${field} ${isLeaf ? "" : "{__typename}"} } ${parent.closing}`);

    const path = [...parent.path, "v"];
    const failure = answer.errors?.find((error) => String(error.path) === String(path));
    if (failure) throw new Error(failure.message);
    const value = path.reduce((within, step) => within?.[step], answer.data);
    if (value === undefined) throw new Error(untold);
    const found = (value: any, path: Path): unknown => {
      if (Array.isArray(value)) return value.map((item, index) => found(item, [...path, index]));
      return value && { ...value, opening: `${field} {`, closing: `}} ${parent.closing}`, path };
    };
    return isLeaf ? value : found(value, path);
  };
  const rootValue: Found = { opening: `${request.query.split(" ")[0]} {`, closing: "}", path: [] };
  const result = await graphql.graphql({ schema, source: request.query, variableValues: request.variables, rootValue, fieldResolver });
  return JSON.parse(JSON.stringify(result));
}

/** Introspection does not say what a custom scalar takes, so graphql-js is told here. */
export function defineScalars(schema: graphql.GraphQLSchema): void {
  for (const [name, pattern] of Object.entries({ Time: /^\d{4}-\d\d-\d\dT/, Date: /^\d{4}-\d\d-\d\d$/ })) {
    const scalar = graphql.assertScalarType(schema.getType(name));
    scalar.parseValue = (value) => (typeof value === "string" && pattern.test(value) ? value : undefined);
    scalar.parseLiteral = (node) => scalar.parseValue(graphql.valueFromASTUntyped(node));
  }
}

import { graphql } from "@shared/generated";

export const UNBLOCK = graphql(
  `mutation Unblock($id: ID!) { result: unblockUser(id: $id) { userErrors { ...Refusal } } }`,
);

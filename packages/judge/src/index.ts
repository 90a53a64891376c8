/** The authority chain, and a model Judge that may spare a human a dialog and nothing more. */
export {
  type Chain,
  type Link,
  type LinkVerdict,
  type Part,
  type Ruling,
  runChain,
  type Skip,
} from "./chain.ts";

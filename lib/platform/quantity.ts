/** Names of numbers of which less is safer. That isn't so of an id, or of the days for which to keep something. */
export const QUANTITY = /^(?!min)(.*_)?(amount|total|cents|cost|quantity|qty)$/i;

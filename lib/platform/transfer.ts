/** A file that an operation makes piece by piece. It is stopped when the reader goes. */
export interface Download {
  filename: string;
  contentType: string;
  body: AsyncIterable<string | Uint8Array>;
}

/** A request's body as it arrives. It has no size limit, so its operation must not hold it whole. */
export interface Upload {
  body: AsyncIterable<Uint8Array>;
}

declare const contents: unique symbol;

/**
 * A value on its way from a server component to the browser, as JSON text. React's own encoding drops a key
 * named `__proto__`, and replaces lone surrogates in long strings.
 */
export type Packed<Value> = string & { readonly [contents]: Value };

export function pack<Value>(value: Value): Packed<Value> {
  return JSON.stringify(value) as Packed<Value>;
}

export function unpack<Value>(packed: Packed<Value>): Value {
  return JSON.parse(packed) as Value;
}

export const PROJECT_KEY_PREFIX = "pawly_key_";
export const USER_TOKEN_PREFIX = "pawly_user_";
const PROJECT_ID_PREFIX = "prj_";
/** Letters and digits after the prefix. A project key then ends with its project's id. */
export const SECRET_LENGTH = 32;

export function projectKey(secret: string, projectId: string): string {
  return PROJECT_KEY_PREFIX + secret + projectId.slice(PROJECT_ID_PREFIX.length);
}

/** The project that a key says it belongs to. It proves nothing; the console goes by the key's hash. */
export function projectOfKey(key: string): string | undefined {
  const id = key.startsWith(PROJECT_KEY_PREFIX) ? key.slice(PROJECT_KEY_PREFIX.length + SECRET_LENGTH) : "";
  return /^[a-z0-9]+$/.test(id) ? PROJECT_ID_PREFIX + id : undefined;
}

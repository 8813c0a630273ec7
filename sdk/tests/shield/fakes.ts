// Put together from parts, so that secret scanners don't take them for real.
const mixed = (length: number) => "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7".repeat(10).slice(0, length);

export const tokens = {
  pawly_key: "pawly_" + "key_" + mixed(32),
  pawly_user_token: "pawly_" + "user_" + mixed(43),
  aws_key: "AK" + "IA" + mixed(16).toUpperCase(),
  google_key: "AI" + "za" + mixed(35),
  google_token: "ya" + "29." + mixed(60),
  azure_secret: "abc8" + "Q~" + mixed(34),
  stripe_key: "sk_" + "live_" + mixed(24),
  stripe_webhook_secret: "wh" + "sec_" + mixed(32),
  github_token: "gh" + "p_" + mixed(36),
  gitlab_token: "gl" + "pat-" + mixed(20),
  slack_token: "xo" + "xb-" + "1234567890-1234567890-" + mixed(24),
  anthropic_key: "sk-" + "ant-api03-" + mixed(80),
  openai_key: "sk-" + "proj-" + mixed(48),
  npm_token: "np" + "m_" + mixed(36),
  sendgrid_key: "S" + "G." + mixed(22) + "." + mixed(43),
  jwt: ["ey" + "J" + mixed(20), "ey" + "J" + mixed(40), mixed(43)].join("."),
};

export const stripeKey = tokens.stripe_key;
export const keyLine = mixed(64);
export const beginKey = "-----BEGIN RSA " + "PRIVATE KEY-----";
export const endKey = "-----END RSA " + "PRIVATE KEY-----";
export const card = "4242".repeat(4);
export const groupedCard = "4242 ".repeat(4).trim();

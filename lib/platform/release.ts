import sdkPackage from "@/sdk/package.json" with { type: "json" };

export const VERSION: string = sdkPackage.version;

/** The console serves its own SDK, since Pawly has no name on the npm registry. */
export const SDK_TARBALL = `pawly-${VERSION}.tgz`;
export const SDK_PATH = `/sdk/${SDK_TARBALL}`;

# Debian, since the data folder's lock has no build for Alpine's musl.
ARG BASE=node:26-slim

FROM ${BASE} AS build
WORKDIR /source
COPY . .
RUN npm pack && mv pawly-console-*.tgz /pawly-console.tgz

FROM ${BASE}
WORKDIR /opt/pawly
# The optional packages are Next's compiler and its image library, which serving doesn't use.
RUN --mount=from=build,source=/pawly-console.tgz,target=/tmp/pawly-console.tgz \
    npm install --omit=optional --ignore-scripts --no-audit /tmp/pawly-console.tgz \
    && npm cache clean --force \
    && install -d -o node -g node -m 700 /data
ENV PATH=/opt/pawly/node_modules/.bin:$PATH PAWLY_HOST=0.0.0.0 PORT=3000 PAWLY_DATA_DIR=/data
USER node
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s \
    CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["pawly-console"]

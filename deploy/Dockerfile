# Build it from the repository's root, after `make bundle`. The bundle holds every library.
ARG NODE_IMAGE=node:22-slim
FROM ${NODE_IMAGE}

COPY package.json /opt/usurp/
COPY deploy/scenarios /opt/usurp/deploy/scenarios
COPY dist /opt/usurp/dist
# A new volume takes its owner from the folder that it is first mounted on.
RUN ln -s /opt/usurp/dist/usurp.js /usr/local/bin/usurp \
  && mkdir -p /data/runs /secrets && chown -R node /data /secrets

USER node
WORKDIR /data
ENTRYPOINT ["usurp"]

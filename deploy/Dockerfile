# From the repository's root: docker build -f deploy/Dockerfile -t iris-wot:0.1.0 .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/iris \
    && /opt/iris/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[postgres,bedrock,vertex]"

FROM python:3.11-slim
COPY --from=build /opt/iris /opt/iris
# The links are for KubeRay, whose login shell resets PATH.
# With ray_bootstrap_config.yaml in its home, Ray's head does not ask cloud metadata addresses where it is.
RUN useradd --uid 10001 --create-home iris \
    && install -d -o iris -g iris -m 700 /var/lib/iris \
    && ln -s /opt/iris/bin/iris /opt/iris/bin/ray /usr/local/bin/ \
    && echo '{}' > /home/iris/ray_bootstrap_config.yaml
ENV HOME=/home/iris \
    IRIS_HOME=/var/lib/iris \
    IRIS_LOGS=json \
    RAY_AUTH_MODE=token \
    RAY_USAGE_STATS_ENABLED=0
USER 10001:10001
WORKDIR /home/iris
VOLUME /var/lib/iris
EXPOSE 8470
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8470); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
CMD ["iris", "serve", "--host", "0.0.0.0", "--port", "8470"]

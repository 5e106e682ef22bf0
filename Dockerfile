FROM golang:1.26-alpine AS build
# Where Go's own proxy is out of reach, name another: docker build --build-arg GOPROXY=URL
ARG GOPROXY=https://proxy.golang.org,direct
WORKDIR /source
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /out/ . ./cmd/hmdp-import

FROM alpine:3
RUN adduser -D -u 10001 tandian && install -d -o tandian /data
COPY --from=build /out/ /usr/local/bin/
USER 10001
ENV TANDIAN_LISTEN=0.0.0.0:8080 TANDIAN_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["tandian"]

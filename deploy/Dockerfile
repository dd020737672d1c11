# Build from the repository's root: docker build -f deploy/Dockerfile -t wheelwatch .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION=dev
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /image/wheelwatch ./cmd/wheelwatch \
 && install -d -m 700 -o 65532 -g 65532 /image/data \
 && install -d -m 1777 /image/tmp \
 && install -D -m 644 /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ca-certificates.crt

FROM scratch
COPY --from=build /image /
USER 65532:65532
ENV WHEELWATCH_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/wheelwatch"]
CMD ["serve"]

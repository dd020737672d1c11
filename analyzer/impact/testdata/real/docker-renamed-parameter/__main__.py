import pulumi_docker as docker

docker.Image(
    name="api",  # hit
    image_name="registry.example.test/api:1",
    build="./api",  # hit
)
docker.Image("web", image_name="registry.example.test/web:1", build={"context": "./web"})

# The sample game's backend. Build from the repository's root: docker build -f docker/devserver.Dockerfile -t swarm-devserver .
FROM mcr.microsoft.com/dotnet/sdk:10.0 AS build
WORKDIR /source
COPY . .
RUN dotnet publish scenarios/Game.DevServer -c Release -o /app

# It has admin endpoints with no password, so it listens on loopback only: an agent reaches it by sharing its network.
FROM mcr.microsoft.com/dotnet/aspnet:10.0
COPY --from=build /app /app
USER $APP_UID
HEALTHCHECK --interval=2s --start-period=30s CMD ["bash", "-c", ": < /dev/tcp/127.0.0.1/5000"]
ENTRYPOINT ["dotnet", "/app/Game.DevServer.dll", "--port", "5000"]

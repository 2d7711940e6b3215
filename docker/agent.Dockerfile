# The sample agent. Build from the repository's root: docker build -f docker/agent.Dockerfile -t swarm-agent .
FROM mcr.microsoft.com/dotnet/sdk:10.0 AS build
WORKDIR /source
COPY . .
RUN dotnet publish scenarios/Game.Scenarios -c Release -o /app

# The sample carries its DevServer, which needs ASP.NET Core. An agent of your own runs on mcr.microsoft.com/dotnet/runtime.
FROM mcr.microsoft.com/dotnet/aspnet:10.0
COPY --from=build /app /app
RUN install -d -o $APP_UID -g $APP_UID /results
USER $APP_UID
WORKDIR /results
ENTRYPOINT ["dotnet", "/app/Game.Scenarios.dll"]
CMD ["list"]

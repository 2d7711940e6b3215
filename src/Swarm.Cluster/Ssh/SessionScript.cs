using Swarm.Cluster.Ssh.Copying;
using Swarm.Cluster.Ssh.Remote;

namespace Swarm.Cluster.Ssh;

/// <summary>The shell script that readies a machine, and cleans up after the run. <see cref="ShellSession"/> is its other half.</summary>
internal static class SessionScript
{
    /// <summary>Where it looks for <c>dotnet</c> beside the PATH, which lacks what only an interactive shell's profile adds.</summary>
    public const string DotnetFolders = "$DOTNET_ROOT $HOME/.dotnet $HOME/dotnet /usr/local/share/dotnet /opt/dotnet /snap/bin";

    /// <param name="id">Names the run's folders. It starts each line of the script's, which tells them from a login's banner.</param>
    /// <param name="bundle">The files.</param>
    public static string Of(string id, Bundle bundle)
    {
        var folders = bundle.Files.Select(file => file.Path[..file.Path.LastIndexOf('/')]).Distinct();

        // The shell has read all of this before it runs the last line, so what follows on its input is left for the script.
        return $$"""
            say() { printf '%s %s\n' {{id}} "$*" >&{{MachineVerb.OutputDescriptor}}; }

            # Reads from the controller with head, and gives up when nothing has come for 20 s, as on a cut link.
            take() {
              : >inbox
              head "$@" <&{{MachineVerb.InputDescriptor}} >inbox &
              reader=$! seen= idle=0
              while kill -0 $reader 2>/dev/null; do
                sleep 0.1
                size=$(wc -c <inbox)
                if [ "$size" = "$seen" ]; then idle=$((idle + 1)); else idle=0 seen=$size; fi
                if [ $idle -gt 180 ]; then kill $reader; echo 'The copy stalled.'; exit 1; fi
              done
            }

            share() { ln "$1" "$2" 2>/dev/null || cp -p "$1" "$2"; }
            reuse() { { [ -f "$store/$1" ] && share "$store/$1" "$2"; } || say lacks "$1"; }
            fill() { [ -f "$2" ] || share "new/$1" "$2" || exit; }

            each_file() {
            {{string.Join('\n', bundle.Files.Select(file => $"$1 {file.Hash} {Quote(file.Path)}"))}}
            }

            session() {
              exec {{MachineVerb.InputDescriptor}}<&0 {{MachineVerb.OutputDescriptor}}>&1 </dev/null >&2
              say system "$(uname -s) $(uname -m) $(ldd /bin/sh 2>&1 | grep -o ld-musl | head -n 1)"
              for dotnet in "$(command -v dotnet)" {{string.Join(' ', DotnetFolders.Split(' ').Select(one => $"\"{one}/dotnet\""))}}; do
                [ -f "$dotnet" ] || continue
                say dotnet "$dotnet"
                "$dotnet" --list-runtimes 2>/dev/null | while read -r runtime; do say runtime "$runtime"; done
              done

              umask 077
              base=${XDG_CACHE_HOME:-$HOME/.cache}/swarm
              mkdir -p "$base" && chmod 700 "$base" && cd "$base" || exit
              store=$PWD/files run=$PWD/runs/{{id}} results=$PWD/results/{{id}}
              sockets=
              trap 'cd /; rm -rf "$run" ${sockets:+"$sockets"}; rmdir "$results" 2>/dev/null' EXIT
              trap 'exit 1' HUP INT PIPE TERM
              mkdir -p "$store" "$run/new" "$results" && cd "$run" && mkdir -p {{string.Join(' ', folders.Select(Quote))}} || exit
              say folder "$run"
              say results "$results"

              # Copies come with a date long past, so a recent one has been written to. A copy that a run uses has a second link.
              find "$store" -type f -mtime -3650 -exec rm -f {} + 2>/dev/null
              each_file reuse
              find "$store" -type f -links 1 -ctime +6 -exec rm -f {} + 2>/dev/null
              find .. ../../results -mindepth 1 -maxdepth 1 -mtime +30 -exec rm -rf {} + 2>/dev/null

              while :; do
                say ready
                take -n 1
                read -r order value <inbox || exit
                [ "$order" = part ] || break
                say ready
                take -c "$value"
                cat inbox >>archive || exit
              done
              if [ -f archive ]; then
                (cd new && tar -xzf -) <archive && each_file fill && mv -f new/* "$store" && rm archive inbox || exit
              fi

              # The path of a home folder may be too long for a Unix socket.
              mkdir "${TMPDIR:-/tmp}/swarm-{{id}}" && sockets=${TMPDIR:-/tmp}/swarm-{{id}} && cd {{Bundle.BuildPath}} || exit
              say starting
              ${value:+"$value"} {{Quote($"./{bundle.Program.EntryFile}")}} {{MachineVerb.VerbName}} "$results" "$sockets/silo"
            }
            session; exit

            """.Replace("\r\n", "\n", StringComparison.Ordinal);
    }

    private static string Quote(string text) => $"'{text.Replace("'", @"'\''", StringComparison.Ordinal)}'";
}

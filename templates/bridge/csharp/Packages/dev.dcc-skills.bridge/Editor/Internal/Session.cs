using System;
using System.Diagnostics;
using System.IO;
using System.Net;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text.RegularExpressions;

namespace DccSkills.Internal
{
    /// <summary>What stays the same over domain reloads, and the file that announces it.</summary>
    sealed class Session
    {
        [Wire("id")] public string Id;
        [Wire("file")] public string FilePath;
        [Wire("stdin")] public bool EndsWithStdin;

        Table announced;

        /// <summary>Takes the launcher's variables, so that Unity's children do not inherit them.</summary>
        public static Session FromEnvironment()
        {
            Take("DCC_SKILLS_BRIDGE_HOST");
            var id = Take("DCC_SKILLS_SESSION_ID") ?? $"unity-{RandomHex(3)}";
            if (!Regex.IsMatch(id, @"\A\w[\w.-]*\z"))
                throw new ArgumentException($"the session id `{id}` cannot name a file");
            var folder = Take("DCC_SKILLS_SESSIONS") ?? Path.Combine(Home(), "sessions");
            return new Session
            {
                Id = id,
                FilePath = Path.GetFullPath(Path.Combine(folder, $"{id}.json")),
                EndsWithStdin = Take("DCC_SKILLS_EXIT_WITH_STDIN") == "1",
            };
        }

        public static string RandomHex(int bytes)
        {
            var random = new byte[bytes];
            using (var source = RandomNumberGenerator.Create())
                source.GetBytes(random);
            return BitConverter.ToString(random).Replace("-", "").ToLowerInvariant();
        }

        public void Announce(string version, bool gui, int port, string token)
        {
            announced = new Table
            {
                ["protocol"] = Frames.Protocol,
                ["id"] = Id,
                ["host"] = "unity",
                ["version"] = version,
                ["gui"] = gui,
                ["machine"] = Dns.GetHostName(),
                ["pid"] = Process.GetCurrentProcess().Id,
                ["port"] = port,
                ["token"] = token,
            };
            PrivateFile.Write(FilePath, JsonWriter.Write(announced));
        }

        /// <summary>Tell clients that the port is closed for a moment, and that the session goes on.</summary>
        public void AnnounceReload()
        {
            announced["reloading"] = true;
            PrivateFile.Write(FilePath, JsonWriter.Write(announced));
        }

        public void Withdraw()
        {
            try
            {
                File.Delete(FilePath);
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
            {
                // Clients pass over the file of a process that has ended.
            }
        }

        static string Home()
        {
            var user = Environment.GetFolderPath(Environment.SpecialFolder.UserProfile);
            var data = RuntimeInformation.IsOSPlatform(OSPlatform.Windows)
                ? Variable("LOCALAPPDATA") ?? Path.Combine(user, "AppData", "Local")
                : RuntimeInformation.IsOSPlatform(OSPlatform.OSX)
                ? Path.Combine(user, "Library", "Application Support")
                : Variable("XDG_DATA_HOME") ?? Path.Combine(user, ".local", "share");
            return Variable("DCC_SKILLS_HOME") ?? Path.Combine(data, "dcc-skills");
        }

        static string Variable(string name)
        {
            var value = Environment.GetEnvironmentVariable(name);
            return value == "" ? null : value;
        }

        static string Take(string name)
        {
            var value = Variable(name);
            Environment.SetEnvironmentVariable(name, null);
            return value;
        }
    }
}

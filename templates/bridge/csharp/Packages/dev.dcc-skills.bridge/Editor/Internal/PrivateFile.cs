using System.IO;
using System.Runtime.InteropServices;
using System.Text;

namespace DccSkills.Internal
{
    /// <summary>
    /// A file that only its user can read. Unity's .NET has no call for Unix modes. On Windows the
    /// file inherits the rights of its folder, which under the user's profile are private.
    /// </summary>
    static class PrivateFile
    {
        const uint OwnerOnly = 7 << 6;

        /// <summary>A reader sees the old content or the new, and never a part.</summary>
        public static void Write(string path, string text)
        {
            var folder = Path.GetDirectoryName(path);
            var draft = RuntimeInformation.IsOSPlatform(OSPlatform.Windows)
                ? Path.Combine(Directory.CreateDirectory(folder).FullName, $".{Session.RandomHex(6)}.tmp")
                : UnixDraft(folder);
            try
            {
                File.WriteAllText(draft, text);
                if (File.Exists(path))
                    File.Replace(draft, path, null);
                else
                    File.Move(draft, path);
            }
            finally
            {
                File.Delete(draft);
            }
        }

        static string UnixDraft(string folder)
        {
            // Any other folder that exists, such as /tmp, may be there to be shared.
            var isOurs = !Directory.Exists(folder) || Path.GetFileName(folder) == "sessions";
            Directory.CreateDirectory(folder);
            if (isOurs && chmod(Encoding.UTF8.GetBytes($"{folder}\0"), OwnerOnly) < 0)
                throw new IOException($"cannot make {folder} private (errno {Marshal.GetLastWin32Error()})");
            var name = Encoding.UTF8.GetBytes($"{folder}/.draft-XXXXXX\0");
            var descriptor = mkstemp(name);
            if (descriptor < 0)
                throw new IOException($"cannot write in {folder} (errno {Marshal.GetLastWin32Error()})");
            close(descriptor);
            return Encoding.UTF8.GetString(name, 0, name.Length - 1);
        }

        [DllImport("libc", SetLastError = true)]
        static extern int chmod(byte[] path, uint mode);

        [DllImport("libc", SetLastError = true)]
        static extern int mkstemp([In, Out] byte[] template);

        [DllImport("libc")]
        static extern int close(int descriptor);
    }
}

using System;
using System.IO;
using System.Linq;
using System.Text;

namespace DccSkills.Internal
{
    /// <summary>Unity's importer reports damage only to its log, and may give an empty model.</summary>
    static class Damage
    {
        const string BinaryFbx = "Kaydara FBX Binary  \0";
        static readonly string[] ObjPreamble = { "mtllib", "usemtl", "o", "g", "s" };

        /// <summary>What is wrong with a file, or null.</summary>
        public static string Fault(string path, string format)
        {
            if (!File.Exists(path))
                return Directory.Exists(path) ? "it is a folder" : "there is no such file";
            try
            {
                using (var file = new BinaryReader(File.OpenRead(path)))
                {
                    var head = Encoding.ASCII.GetString(file.ReadBytes(64));
                    if (head == "")
                        return "the file is empty";
                    if (head.StartsWith("version https://git-lfs", StringComparison.Ordinal))
                        return "it is a Git LFS pointer; run `git lfs pull`";
                    if (head.StartsWith(BinaryFbx + "\u001a\u0001", StringComparison.Ordinal))
                        return "it is a big-endian FBX, whose end cannot be checked; export it again";
                    var isSound = format == "obj" ? IsObj(path)
                        : head.StartsWith(BinaryFbx, StringComparison.Ordinal) ? IsWholeBinaryFbx(file)
                        : IsWholeTextFbx(path);
                    return isSound ? null : "it is cut off, corrupt or in another format";
                }
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
            {
                return error.Message;
            }
        }

        /// <summary>Each top-level record says where it ends, and one that ends at zero is the last.</summary>
        static bool IsWholeBinaryFbx(BinaryReader file)
        {
            var stream = file.BaseStream;
            stream.Position = BinaryFbx.Length + 2;
            if (stream.Length < stream.Position + 4)
                return false;
            var isWide = file.ReadUInt32() >= 7500;
            while (stream.Length - stream.Position >= 8)
            {
                var end = isWide ? file.ReadInt64() : file.ReadUInt32();
                if (end < stream.Position || end > stream.Length)
                    return end == 0;
                stream.Position = end;
            }
            return false;
        }

        static bool IsWholeTextFbx(string path)
        {
            var depth = 0;
            bool hasHeader = false, hasConnections = false, isQuoted = false;
            foreach (var line in File.ReadLines(path))
            {
                hasHeader |= line.StartsWith("FBXHeaderExtension:", StringComparison.Ordinal);
                hasConnections |= line.StartsWith("Connections:", StringComparison.Ordinal) && line.Contains("{");
                foreach (var letter in line)
                {
                    isQuoted ^= letter == '"';
                    if (isQuoted)
                        continue;
                    if (letter == ';')
                        break;
                    depth += letter == '{' ? 1 : letter == '}' ? -1 : 0;
                }
            }
            return hasHeader && hasConnections && depth == 0;
        }

        static bool IsObj(string path)
        {
            var isForeign = false;
            foreach (var line in File.ReadLines(path))
            {
                if (line.IndexOf('\0') >= 0)
                    return false;
                var keyword = line.TrimStart().Split(new[] { ' ', '\t' }, 2)[0];
                if (keyword == "v")
                    return true;
                isForeign |= keyword != "" && keyword[0] != '#' && !ObjPreamble.Contains(keyword);
            }
            return !isForeign;
        }
    }
}

using System;
using System.Linq;
using System.Text;

namespace DccSkills.Internal
{
    /// <summary>A 4-byte big-endian length and a UTF-8 JSON object.</summary>
    static class Frames
    {
        public const long Protocol = 1;
        public const int Header = 4;

        static readonly Encoding StrictUtf8 = new UTF8Encoding(false, true);

        /// <summary>Only a result can make this fail.</summary>
        public static byte[] Encode(Table message)
        {
            var text = JsonWriter.Write(message);
            var size = StrictUtf8.GetByteCount(text);
            if (size > Limits.Frame)
                throw JsonWriter.Invalid($"it has {size} bytes, over the limit of {Limits.Frame}");
            var frame = new byte[Header + size];
            for (var index = 0; index < Header; index++)
                frame[index] = (byte)(size >> (8 * (Header - 1 - index)));
            StrictUtf8.GetBytes(text, 0, text.Length, frame, Header);
            return frame;
        }

        public static int Size(byte[] header, int limit)
        {
            var size = header.Aggregate(0L, (sum, each) => sum << 8 | each);
            if (size > limit)
                throw new OperationException($"a frame of {size} bytes is over the limit of {limit}", "invalid_params");
            return (int)size;
        }

        public static Table Decode(byte[] body)
        {
            try
            {
                return JsonReader.Read(StrictUtf8.GetString(body)) as Table
                    ?? throw new OperationException("a frame must be a JSON object", "invalid_params");
            }
            catch (Exception error) when (error is FormatException || error is DecoderFallbackException)
            {
                throw new OperationException($"a frame is not UTF-8 JSON: {error.Message}", "invalid_params");
            }
        }

        public static Table Error(OperationException error)
        {
            var isKnown = Limits.Codes.Contains(error.Code);
            return new Table
            {
                ["code"] = isKnown ? error.Code : "operation_failed",
                ["message"] = Sendable(isKnown ? error.Message : $"{error.Code}: {error.Message}"),
            };
        }

        /// <summary>Text that always fits a frame, whatever a body put in it.</summary>
        public static string Sendable(string text)
        {
            var cut = text.Substring(0, Math.Min(text.Length, Limits.MessageCharacters));
            return Encoding.UTF8.GetString(Encoding.UTF8.GetBytes(cut));
        }
    }
}

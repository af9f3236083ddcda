using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace DccSkills.Internal
{
    /// <summary>
    /// Strict JSON to Table, List, string, long, double, bool and null. Unity's JsonUtility reads
    /// only fixed classes, and any other library is a package that a project may lack.
    /// </summary>
    sealed class JsonReader
    {
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        readonly string text;
        int at;
        string flaw;

        JsonReader(string text)
        {
            this.text = text;
        }

        /// <exception cref="FormatException"/>
        public static object Read(string text)
        {
            var reader = new JsonReader(text);
            var value = reader.Value(0);
            reader.SkipSpace();
            if (reader.at < text.Length)
                throw reader.Expected("the end");
            if (value is Table)
                ((Table)value).Flaw = reader.flaw;
            return value;
        }

        object Value(int depth)
        {
            if (depth > Limits.Depth)
                throw new FormatException($"it is nested more than {Limits.Depth} deep");
            if (TakeToken('{'))
                return Members(depth + 1);
            if (Take('['))
                return Items(depth + 1);
            if (Take('"'))
                return RestOfString();
            if (TakeWord("true"))
                return true;
            if (TakeWord("false"))
                return false;
            return TakeWord("null") ? null : Number();
        }

        Table Members(int depth)
        {
            var table = new Table();
            if (TakeToken('}'))
                return table;
            do
            {
                RequireToken('"');
                var name = RestOfString();
                RequireToken(':');
                table[name] = Value(depth);
            }
            while (TakeToken(','));
            RequireToken('}');
            return table;
        }

        List<object> Items(int depth)
        {
            var items = new List<object>();
            if (TakeToken(']'))
                return items;
            do
                items.Add(Value(depth));
            while (TakeToken(','));
            RequireToken(']');
            return items;
        }

        string RestOfString()
        {
            var result = new StringBuilder();
            while (true)
            {
                var start = at;
                while (at < text.Length && text[at] >= ' ' && text[at] != '"' && text[at] != '\\')
                    at++;
                result.Append(text, start, at - start);
                if (Take('"'))
                    return Checked(result.ToString());
                if (!Take('\\'))
                    throw Expected("the end of a string");
                result.Append(Escaped());
            }
        }

        string Checked(string read)
        {
            for (var index = 0; index < read.Length; index++)
            {
                if (char.IsSurrogatePair(read, index))
                    index++;
                else if (char.IsSurrogate(read[index]))
                    flaw = "half of a surrogate pair";
            }
            return read;
        }

        char Escaped()
        {
            var simple = at < text.Length ? "\"\\/bfnrt".IndexOf(text[at]) : -1;
            if (simple >= 0)
            {
                at++;
                return "\"\\/\b\f\n\r\t"[simple];
            }
            if (!Take('u'))
                throw Expected("an escape");
            var code = 0;
            for (var end = at + 4; at < end; at++)
            {
                if (at == text.Length || !Uri.IsHexDigit(text[at]))
                    throw Expected("a hexadecimal digit");
                code = code * 16 + Uri.FromHex(text[at]);
            }
            return (char)code;
        }

        object Number()
        {
            var start = at;
            Take('-');
            if (!Take('0'))
                Digits();
            if (Take('.'))
                Digits();
            if (Take('e') || Take('E'))
            {
                if (!Take('+'))
                    Take('-');
                Digits();
            }
            var literal = text.Substring(start, at - start);
            if (long.TryParse(literal, NumberStyles.AllowLeadingSign, Invariant, out var whole))
                return whole;
            if (double.TryParse(literal, NumberStyles.Float, Invariant, out var real) && !double.IsInfinity(real))
                return real;
            flaw = "a number that is too large";
            return null;
        }

        void Digits()
        {
            var start = at;
            while (at < text.Length && text[at] >= '0' && text[at] <= '9')
                at++;
            if (at == start)
                throw Expected("a value");
        }

        void SkipSpace()
        {
            while (at < text.Length && " \t\r\n".IndexOf(text[at]) >= 0)
                at++;
        }

        bool Take(char letter)
        {
            var isNext = at < text.Length && text[at] == letter;
            at += isNext ? 1 : 0;
            return isNext;
        }

        bool TakeWord(string word)
        {
            var isNext = string.CompareOrdinal(text, at, word, 0, word.Length) == 0;
            at += isNext ? word.Length : 0;
            return isNext;
        }

        bool TakeToken(char letter)
        {
            SkipSpace();
            return Take(letter);
        }

        void RequireToken(char letter)
        {
            if (!TakeToken(letter))
                throw Expected($"`{letter}`");
        }

        FormatException Expected(string what) => new FormatException($"expected {what} at character {at}");
    }
}

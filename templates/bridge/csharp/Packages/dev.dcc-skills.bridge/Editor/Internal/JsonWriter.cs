using System;
using System.Collections;
using System.Globalization;
using System.Text;
using Object = UnityEngine.Object;

namespace DccSkills.Internal
{
    /// <summary>JSON that has been written already.</summary>
    sealed class RawJson
    {
        public readonly string Text;

        public RawJson(string text)
        {
            Text = text;
        }
    }

    /// <summary>Values and records to JSON. What JSON cannot hold is an <c>invalid_result</c>.</summary>
    sealed class JsonWriter
    {
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        readonly StringBuilder text = new StringBuilder();
        readonly int limit;

        JsonWriter(int limit)
        {
            this.limit = limit;
        }

        /// <summary>The limit, in characters, ends a sequence that has no end of its own.</summary>
        public static string Write(object value, int limit = Limits.Frame)
        {
            var writer = new JsonWriter(limit);
            writer.Value(value, 0);
            return writer.text.ToString();
        }

        public static OperationException Invalid(string why)
        {
            return new OperationException($"the result cannot be sent as JSON: {why}", "invalid_result");
        }

        void Value(object value, int depth)
        {
            if (depth > Limits.Depth)
                throw Invalid($"it holds itself, or is nested more than {Limits.Depth} deep");
            if (value == null)
                text.Append("null");
            else if (value is RawJson)
                text.Append(((RawJson)value).Text);
            else if (value is string || value is char || value is Enum)
                Quoted(value.ToString());
            else if (value is bool)
                text.Append((bool)value ? "true" : "false");
            else if (value is double || value is float)
                Real(value);
            else if (value.GetType().IsPrimitive || value is decimal)
                text.Append(Convert.ToString(value, Invariant));
            else if (value is IDictionary)
                Members((IDictionary)value, depth + 1);
            // A Transform can be enumerated too.
            else if (value is IEnumerable && !(value is Object))
                Items((IEnumerable)value, depth + 1);
            else
                Members(Records.Fields(value) ?? throw Invalid($"it holds a {value.GetType()}"), depth + 1);
            if (text.Length > limit)
                throw Invalid($"it is over the limit of {limit} bytes");
        }

        void Members(IDictionary members, int depth)
        {
            var separator = "";
            text.Append('{');
            foreach (DictionaryEntry member in members)
            {
                text.Append(separator);
                Quoted(member.Key as string ?? throw Invalid($"it has a {member.Key.GetType()} for a key"));
                text.Append(':');
                Value(member.Value, depth);
                separator = ",";
            }
            text.Append('}');
        }

        void Items(IEnumerable items, int depth)
        {
            var separator = "";
            text.Append('[');
            foreach (var item in items)
            {
                text.Append(separator);
                Value(item, depth);
                separator = ",";
            }
            text.Append(']');
        }

        void Real(object value)
        {
            var number = Convert.ToDouble(value, Invariant);
            if (double.IsNaN(number) || double.IsInfinity(number))
                throw Invalid("it holds a number that is not finite");
            var digits = ((IFormattable)value).ToString("R", Invariant);
            // For a few doubles, "R" does not give the same number back.
            if (value is double && double.Parse(digits, Invariant) != number)
                digits = number.ToString("G17", Invariant);
            text.Append(digits);
            if (digits.IndexOf('.') < 0 && digits.IndexOf('E') < 0)
                text.Append(".0");
        }

        void Quoted(string value)
        {
            text.Append('"');
            for (var at = 0; at < value.Length; at++)
            {
                var letter = value[at];
                if (letter == '"' || letter == '\\')
                    text.Append('\\').Append(letter);
                else if (letter < ' ')
                    text.Append("\\u").Append(((int)letter).ToString("x4", Invariant));
                else if (!char.IsSurrogate(letter))
                    text.Append(letter);
                else if (char.IsSurrogatePair(value, at))
                    text.Append(letter).Append(value[++at]);
                else
                    throw Invalid("it holds half of a surrogate pair");
            }
            text.Append('"');
        }
    }
}

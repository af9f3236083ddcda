using System.Collections.Generic;

namespace DccSkills.Internal
{
    /// <summary>A JSON object. Its typed readers take null for absent.</summary>
    sealed class Table : Dictionary<string, object>
    {
        /// <summary>In a whole text that was read, a value that is JSON and yet cannot be used.</summary>
        public string Flaw;

        public object Get(string name) => TryGetValue(name, out var value) ? value : null;

        public string Text(string name) => Required<string>(name, "a string");

        public long Integer(string name) => Required<long>(name, "an integer");

        public double Number(string name) => Get(name) is long ? Integer(name) : Required<double>(name, "a number");

        public bool Flag(string name) => Get(name) != null && Required<bool>(name, "a boolean");

        public Table Part(string name) => Get(name) == null ? new Table() : Required<Table>(name, "an object");

        T Required<T>(string name, string kind)
        {
            var value = Get(name);
            if (!(value is T))
                throw new OperationException($"`{name}` must be {kind}", "invalid_params");
            return (T)value;
        }
    }
}

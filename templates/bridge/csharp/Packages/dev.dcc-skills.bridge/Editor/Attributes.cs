using System;

namespace DccSkills
{
    /// <summary>Marks a static field that holds an operation's body.</summary>
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class OperationAttribute : Attribute
    {
        public OperationAttribute(string module, string name)
        {
            Module = module;
            Name = name;
        }

        public string Module { get; }
        public string Name { get; }
        public string Key { get; set; }
        public string Hash { get; set; }
        public string Effect { get; set; }
    }

    /// <summary>Gives the name that a record's field has on the wire.</summary>
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class WireAttribute : Attribute
    {
        public WireAttribute(string name)
        {
            Name = name;
        }

        public string Name { get; }
    }

    /// <summary>Marks the dictionary that holds an open record's undeclared fields.</summary>
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class OthersAttribute : Attribute
    {
    }
}

using System;

namespace DccSkills
{
    /// <summary>A body's own refusal. Any other exception is a <c>host_error</c>.</summary>
    public sealed class OperationException : Exception
    {
        public OperationException(string message, string code = "operation_failed") : base(message)
        {
            Code = code;
        }

        public string Code { get; }
    }
}

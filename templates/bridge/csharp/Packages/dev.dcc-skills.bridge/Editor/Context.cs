using System;
using DccSkills.Internal;

namespace DccSkills
{
    /// <summary>A body's line to its caller. Any thread may use it.</summary>
    public sealed class Context
    {
        readonly Call call;

        internal Context(Call call)
        {
            this.call = call;
        }

        /// <summary>Whether the caller has cancelled or left, or the time is up.</summary>
        public bool IsCancelled => call.IsCancelled;

        /// <summary>End the body if <see cref="IsCancelled"/>.</summary>
        public void CheckCancelled()
        {
            if (IsCancelled)
                throw new OperationException($"{call.Key} was cancelled", "cancelled");
        }

        /// <summary>Say how far the body is, from 0 to 1.</summary>
        public void Progress(double fraction, string message = "")
        {
            call.Report(new Table
            {
                ["fraction"] = fraction > 0 ? Math.Min(fraction, 1) : 0,
                ["message"] = Frames.Sendable(message ?? ""),
            });
        }
    }
}

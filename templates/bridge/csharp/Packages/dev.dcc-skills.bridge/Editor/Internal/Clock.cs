using System;
using System.Diagnostics;

namespace DccSkills.Internal
{
    /// <summary>In seconds. Unity's own clocks belong to the main thread.</summary>
    static class Clock
    {
        static readonly Stopwatch Watch = Stopwatch.StartNew();

        public static double Steady => Watch.Elapsed.TotalSeconds;

        public static double Unix => DateTimeOffset.UtcNow.ToUnixTimeMilliseconds() / 1000.0;
    }
}

using System;
using System.Collections.Generic;

namespace DccSkills.UnityProbe
{
    static partial class Bodies
    {
        static Dictionary<string, object> Crash(CrashParams args, Context context)
        {
            throw new InvalidOperationException(args.Text);
        }
    }
}

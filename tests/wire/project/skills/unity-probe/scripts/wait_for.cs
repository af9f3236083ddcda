using System.IO;
using System.Threading;

namespace DccSkills.UnityProbe
{
    static partial class Bodies
    {
        static WaitForResult WaitFor(WaitForParams args, Context context)
        {
            for (var step = 1; step <= args.Reports; step++)
                context.Progress((double)step / args.Reports, $"step {step}");
            while (!File.Exists(args.File))
            {
                context.CheckCancelled();
                Thread.Sleep(2);
            }
            return new WaitForResult { Released = true };
        }
    }
}

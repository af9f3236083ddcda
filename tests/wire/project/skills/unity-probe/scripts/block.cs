using System.IO;
using System.Threading;

namespace DccSkills.UnityProbe
{
    static partial class Bodies
    {
        static BlockResult Block(BlockParams args, Context context)
        {
            while (!File.Exists(args.File))
                Thread.Sleep(2);
            return new BlockResult { Released = true };
        }
    }
}

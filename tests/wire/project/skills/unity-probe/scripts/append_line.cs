using System.IO;
using UnityEditorInternal;

namespace DccSkills.UnityProbe
{
    static partial class Bodies
    {
        static AppendLineResult AppendLine(AppendLineParams args, Context context)
        {
            File.AppendAllText(args.File, $"{args.Text}\n");
            return new AppendLineResult { MainThread = InternalEditorUtility.CurrentThreadIsMainThread() };
        }
    }
}

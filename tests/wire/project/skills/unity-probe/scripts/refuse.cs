using System.Collections.Generic;

namespace DccSkills.UnityProbe
{
    static partial class Bodies
    {
        static Dictionary<string, object> Refuse(RefuseParams args, Context context)
        {
            throw new OperationException(args.Text, args.Code);
        }
    }
}

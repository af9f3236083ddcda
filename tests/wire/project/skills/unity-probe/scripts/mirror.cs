namespace DccSkills.UnityProbe
{
    static partial class Bodies
    {
        static Sample Mirror(MirrorParams args, Context context)
        {
            return new Sample
            {
                Text = args.Text,
                Count = args.Count,
                Ratio = args.Ratio,
                Flag = args.Flag,
                Point = args.Point,
                Names = args.Names,
                Note = args.Note,
            };
        }
    }
}

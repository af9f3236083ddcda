namespace DccSkills.UnityProbe
{
    static partial class Bodies
    {
        static EditionResult Edition(EditionParams args, Context context)
        {
            return new EditionResult { Word = "first" };
        }
    }
}

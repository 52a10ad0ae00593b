final class Extremes {}

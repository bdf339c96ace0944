package io.emberline.cli.internal.compare;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A share from 0% to 100%, compared exactly. */
final class Percentage {
  private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);
  private static final Pattern FORM = Pattern.compile("(\\d+(?:\\.\\d+)?|\\.\\d+)\\s*(%?)");

  /** Reads "50%" or "50", and refuses "0.5", which could mean either a half or half a percent. */
  static final class Parser implements ITypeConverter<Percentage> {
    @Override
    public Percentage convert(String text) {
      Matcher form = FORM.matcher(text.strip());
      if (!form.matches() || new BigDecimal(form.group(1)).compareTo(HUNDRED) > 0) {
        throw new TypeConversionException("'" + text + "' is not a percentage from 0% to 100%");
      }
      BigDecimal value = new BigDecimal(form.group(1));
      if (form.group(2).isEmpty() && value.signum() > 0 && value.compareTo(BigDecimal.ONE) <= 0) {
        throw new TypeConversionException(
            "'"
                + text
                + "' is ambiguous; write "
                + new Percentage(value.multiply(HUNDRED))
                + " or "
                + new Percentage(value));
      }
      return new Percentage(value);
    }
  }

  private final BigDecimal value;

  private Percentage(BigDecimal value) {
    this.value = value;
  }

  boolean isExceededByDrop(long before, long after) {
    BigDecimal drop = BigDecimal.valueOf(before - after).multiply(HUNDRED);
    return drop.compareTo(value.multiply(BigDecimal.valueOf(before))) > 0;
  }

  /** Such as "-62.5%". A change is never rounded to 0%, nor a partial drop to 100%. */
  static String change(long before, long after) {
    if (before == after) {
      return "same";
    }
    if (before == 0) {
      return "from 0";
    }
    BigDecimal size =
        BigDecimal.valueOf(Math.abs(after - before))
            .multiply(HUNDRED)
            .divide(BigDecimal.valueOf(before), 1, RoundingMode.HALF_UP);
    String sign = after > before ? "+" : "-";
    if (size.signum() == 0) {
      return sign + "<0.1%";
    }
    boolean nearlyAll = after > 0 && after < before && size.compareTo(HUNDRED) == 0;
    return sign + (nearlyAll ? ">99.9" : size.toPlainString()) + "%";
  }

  @Override
  public String toString() {
    return value.stripTrailingZeros().toPlainString() + "%";
  }
}

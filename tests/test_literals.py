"""Texts as typed literals, in any locale."""

from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency, format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import Literal

from ontocrawl.text.dates import dates_in
from ontocrawl.text.numbers import currency_in, read_number
from ontocrawl.text.values import READABLE, XSD, read_value

LOCALES = "en-US en-GB en-IN de de-CH fr es pt-BR it nl sv da fi pl cs hu ro tr el ru uk ja zh ko"
LOCALES = f"{LOCALES} id ca lt hr".split()


@pytest.mark.parametrize(
    ("text", "datatype", "locale", "value"),
    [
        ("1.299,00 €", "decimal", "de", "1299"),
        ("$224,600", "decimal", "es", "224600"),
        ("2.760 horas", "decimal", "pt", "2760"),
        ("2.760", "decimal", "en", "2.76"),
        ("2,760", "decimal", "pl", "2.76"),
        (".75", "decimal", "en", "0.75"),
        ("-$5", "decimal", "en", "-5"),
        ("$68⁴⁵", "decimal", "en", "68.45"),
        ("68,⁴⁵ €", "decimal", "de", "68.45"),
        ("1,204²", "integer", "en", "1204"),
        ("10³", "integer", "en", None),
        ("$1.2M", "decimal", "en", "1200000"),
        ("3,5 Mio. Einwohner", "integer", "de", "3500000"),
        ("3 Billionen", "integer", "de", "3000000000000"),
        ("約3万人", "integer", "ja", "30000"),
        ("3万", "integer", "ja", "30000"),
        ("12 m", "decimal", "en", "12"),
        ("12m", "decimal", "en", "12"),
        ("45 m²", "decimal", "fr", "45"),
        ("8 evenings for $68.45", "decimal", "en", "68.45"),
        ("$10-15", "decimal", "en", None),
        ("240 lb (109 kg)", "integer", "en", "240"),
        ("In stock (20 available)", "integer", "en", "20"),
        ("2 1/2", "decimal", "en", "2.5"),
        ("1½ cups", "decimal", "en", "1.5"),
        ("4.5/5", "decimal", "en", "4.5"),
        ("0.0000001e5", "double", "en", "0.01"),
        ("19€⁹⁰", "decimal", "fr", "19.9"),
        ("24€99", "decimal", "fr", "24.99"),
        ("1,799 €", "decimal", "fr", "1.799"),
        ("$3.499", "decimal", "en-US", "3.499"),
        ("1.299 €", "decimal", "en", "1299"),
        ("–5 °C", "decimal", "en", "-5"),
        ("1億2000万円", "decimal", "ja", None),
        ("9–11 Uhr", "time", "de", None),
        ("午後3:00", "time", "ja", "15:00:00"),
        ("5 May 2027, 7–9 pm", "dateTime", "en", "2027-05-05T19:00:00"),
        ("2027-05-05 07:30 PM", "dateTime", "en", "2027-05-05T19:30:00"),
        ("Mo, 12.04.27", "date", "de", "2027-04-12"),
        ("1.5e3", "double", "en", "1500"),
        ("١٢٣", "integer", "ar", "123"),
        ("3 to 5", "integer", "en", None),
        ("4.5", "integer", "en", None),
        ("300", "byte", "en", None),
        ("0", "positiveInteger", "en", None),
        ("03/04/2021", "date", "pt", "2021-04-03"),
        ("03/04/2021", "date", "en-US", "2021-03-04"),
        ("03/04/2021", "date", "en", None),
        ("14.03.21", "date", "de", "2021-03-14"),
        ("14/06/2567", "date", "th", "2024-06-14"),
        ("14 sept. 2024", "date", "fr", "2024-09-14"),
        ("Posted on March 3rd, 2021 by Ana", "date", "en", "2021-03-03"),
        ("3–5 May 2021", "date", "en", None),
        ("April 2021", "date", "en", None),
        ("April 2021", "gYearMonth", "en", "2021-04"),
        ("Published in 2021.", "gYear", "en", "2021"),
        ("2021-04-03", "gYear", "en", "2021"),
        ("3 May 2021, 2:30–4:00 pm", "dateTime", "en", "2021-05-03T14:30:00"),
        ("2021-05-03T14:30:00+02:00", "dateTimeStamp", "en", "2021-05-03T14:30:00+02:00"),
        ("3 May 2021 14:30", "dateTimeStamp", "en", None),
        ("14:00 Auditorium", "time", "en", "14:00:00"),
        ("12:15 a.m.", "time", "en", "00:15:00"),
        ("7pm", "time", "en", "19:00:00"),
        ("19.30 Uhr", "time", "de", "19:30:00"),
        ("1 hr 30 mins", "duration", "en", "PT1H30M"),
        ("1 час 30 минут", "duration", "ru", "PT1H30M"),
        ("1時間30分", "duration", "ja", "PT1H30M"),
        ("1½ hours", "duration", "en", "PT1H30M"),
        ("2 years", "duration", "en", "P2Y"),
        ("2 weeks", "dayTimeDuration", "en", "P14D"),
        ("P1Y", "dayTimeDuration", "en", None),
        ("P1DT", "duration", "en", None),
        ("3:30 Std.", "duration", "de", "PT3H30M"),
        ("– 3 °C", "decimal", "de", "-3"),
        ("minus 12 °C", "decimal", "de", "-12"),
        ("Free (£5 deposit)", "decimal", "en", None),
        ("Hardback (£5)", "decimal", "en", "5"),
        ("✓", "boolean", "en", "true"),
        ("n/a", "string", "en", None),
        ("NA", "string", "en", "NA"),
        ("javascript:alert(1)", "anyURI", "en", None),
    ],
)
def test_values(text, datatype, locale, value):
    assert read_value(text, XSD + datatype, locale) == value


@pytest.mark.parametrize(
    ("text", "locale", "days"),
    [
        ("28.04.–02.05.2027", "de", ["2027-04-28", "2027-05-02"]),
        ("28.–30.04.2027", "de", ["2027-04-28", "2027-04-30"]),
        ("28 December – 2 January 2027", "en", ["2026-12-28", "2027-01-02"]),
        ("April 28 – May 2, 2027", "en", ["2027-04-28", "2027-05-02"]),
        ("3 May 2026 – 2 May 2027", "en", ["2026-05-03", "2027-05-02"]),
        ("Lecture 3 - May 2, 2027", "en", ["2027-05-02"]),
    ],
)
def test_a_span_gives_its_first_day_and_its_last(text, locale, days):
    assert [str(each.day) for each in dates_in(text, locale)] == days


@settings(max_examples=300)
@given(st.integers(0, 10**11), st.sampled_from(LOCALES))
def test_numbers_and_amounts_read_back_in_every_locale(cents, locale):
    number, babels = Decimal(cents) / 100, locale.replace("-", "_")
    for text in (
        format_decimal(number, locale=babels),
        format_currency(number, "EUR", locale=babels),
    ):
        assert read_number(" ".join(text.split()), locale) == number


@settings(max_examples=400)
@given(
    st.dates().filter(lambda day: day.year > 1500),
    st.sampled_from(LOCALES),
    st.sampled_from(["medium", "long", "full"]),
)
def test_dates_read_back_in_every_locale(day, locale, form):
    text = " ".join(format_date(day, form, locale.replace("-", "_")).split())
    assert read_value(text, XSD + "date", locale) == day.isoformat()


@pytest.mark.parametrize(
    ("text", "locale", "code"),
    [("99 kr", "sv", "SEK"), ("$5", "en-AU", "AUD"), ("$5", "en", None), ("¥500", "zh", "CNY")],
)
def test_a_sign_is_the_currency_of_the_pages_country(text, locale, code):
    assert currency_in(text, locale) == code


@settings(max_examples=1500)
@given(st.text("0123456789 .,:-/$€hTPDYe½²٣", max_size=24), st.sampled_from(sorted(READABLE)))
def test_whatever_is_read_is_well_formed(text, datatype):
    value = read_value(" ".join(text.split()), XSD + datatype, "en")
    if value is not None and datatype not in ("string", "token", "normalizedString"):
        assert value.isascii() and not Literal(value, datatype=XSD + datatype).ill_typed

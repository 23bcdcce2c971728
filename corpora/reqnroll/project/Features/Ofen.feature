# language: de
@backstube
Funktionalität: Öfen heizen
  Achtung: Das ist nur Text.

  Grundlage:
    Angenommen 1 loaves

  Szenario: Früh am Morgen
    Dann the total is 1

  Regel: Sonntags mehr
    Grundlage:
      Gegeben sei 2 loaves
      Und the total is 3

    Beispiel: Zu wenig
      * 1 loaves
      Dann the total is 9

    Szenariogrundriss: Menge <n>
      Wenn <n> loaves
      Dann the total is 4

      Beispiele:
        | n |
        | 1 |
        | 2 |

  Regel: Kaputt
    Grundlage:
      Wenn the drawer jams

    Szenario: Nie erreicht
      Dann the total is 1

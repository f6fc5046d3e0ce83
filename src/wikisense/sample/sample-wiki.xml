<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
<siteinfo>
  <sitename>wikisense sample wiki</sitename>
  <dbname>samplewiki</dbname>
  <base>https://example.org/wiki/Main_Page</base>
  <case>first-letter</case>
  <namespaces>
    <namespace key="0" case="first-letter" />
    <namespace key="1" case="first-letter">Talk</namespace>
    <namespace key="6" case="first-letter">File</namespace>
    <namespace key="10" case="first-letter">Template</namespace>
    <namespace key="14" case="first-letter">Category</namespace>
  </namespaces>
</siteinfo>

<page><title>About this wiki</title><ns>0</ns><id>1</id>
<revision><id>1001</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">This wiki is a sample that ships with wikisense, so that the demonstration and the tests can run without a download. It was written by a language model for this project. It is not Wikipedia text, and it may hold errors, so do not rely on it as a reference.

The pages use ordinary MediaWiki markup. Their subjects were chosen because many of them share a name, such as the [[jaguar]] and [[Jaguar Cars]], or the planet [[Mercury (planet)|Mercury]] and the singer [[Freddie Mercury]].

[[Category:Help]]</text></revision></page>

<page><title>Jaguar</title><ns>0</ns><id>2</id>
<revision><id>1002</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{About|the animal|the car maker|Jaguar Cars}}
The '''jaguar''' (''Panthera onca'') is a [[big cat]] of the Americas and the only living member of the genus ''[[Panthera]]'' native there. Its yellow coat carries black rosettes, larger than those of the [[leopard]]. A male can weigh more than {{convert|100|kg|lb}}.

== Habitat and diet ==
Most jaguars live in the [[Amazon rainforest]] and the wetlands of [[Brazil]]. The animal swims well and often hunts along the [[Bank (geography)|bank]] of a [[river]]. It is a solitary [[predator]] whose prey includes deer, [[caiman]]s and [[capybara]]s. Its bite can pierce the shell of a turtle.

[[Category:Big cats]] [[Category:Animals of South America]]
[[de:Jaguar]] [[es:Panthera onca]]</text></revision></page>

<page><title>Lion</title><ns>0</ns><id>3</id>
<revision><id>1003</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''lion''' (''Panthera leo'') is a [[big cat]] that lives on the grasslands of Africa and in one region of western [[India]]. The adult male has a thick mane. Unlike the [[tiger]], the [[leopard]] and the [[jaguar]], lions live in family groups, called prides. The females do most of the hunting, working together to bring down prey such as zebra and antelope. Like several other species of ''[[Panthera]]'', this [[predator]] can roar, and the sound carries for {{convert|8|km|mi}}.

[[Category:Big cats]]
[[de:Löwe]] [[es:Panthera leo]]</text></revision></page>

<page><title>Tiger</title><ns>0</ns><id>4</id>
<revision><id>1004</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''tiger''' (''Panthera tigris'') is the largest living [[Big cat|cat]]. It has an orange coat with black stripes, which hide the animal in forest and tall grass. Most wild tigers live in [[India]], and others survive in eastern [[Russia]] and on Sumatra in [[Indonesia]]. The tigers of [[Java]] died out in the twentieth century. A tiger hunts alone, taking deer and wild pigs as prey, and it swims as readily as the [[jaguar]]. Poaching and loss of habitat have left this [[predator]] an endangered species.

[[Category:Big cats]]
[[de:Tiger]] [[es:Panthera tigris]]</text></revision></page>

<page><title>Leopard</title><ns>0</ns><id>5</id>
<revision><id>1005</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''leopard''' (''Panthera pardus'') is a spotted [[big cat]] of Africa and Asia. It resembles the [[jaguar]] but is lighter, and the rosettes on its coat usually have no central dot. The species lives in many habitats, from desert to [[rainforest]], and a small population remains on [[Java]]. A leopard hunts at night and often drags its prey up a tree, out of reach of [[lion]]s and other [[predator]]s. Leopards and jaguars with black fur are both called black panthers.

[[Category:Big cats]]</text></revision></page>

<page><title>Cheetah</title><ns>0</ns><id>6</id>
<revision><id>1006</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''cheetah''' (''Acinonyx jubatus'') is a slender spotted [[Big cat|cat]] and the fastest land animal. In a short chase it reaches about {{convert|100|km/h|mph}}, the speed of a [[car]] on an open road. This [[mammal]] lives mainly on the grasslands of Africa, where it hunts gazelles by day. It often loses its prey to a stronger [[predator]] such as the [[lion]] or the [[leopard]]. The cheetah does not belong to the genus ''[[Panthera]]'', and it purrs rather than roars.

[[Category:Big cats]]</text></revision></page>

<page><title>Cougar</title><ns>0</ns><id>7</id>
<revision><id>1007</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''cougar''' (''Puma concolor''), also called the '''puma''' or '''mountain lion''', is a large wild [[Big cat|cat]] with plain tawny fur. Its range runs from Canada through the western [[United States]] to the southern [[Andes]]. Among the cats of the Americas only the [[Panthera onca|jaguar]] is heavier, and the two species share much of [[South America]]. The cougar is a shy [[predator]] that hunts deer from ambush. It cannot roar, but it purrs like a house [[cat]].

[[Category:Big cats]] [[Category:Animals of South America]]</text></revision></page>

<page><title>Cat</title><ns>0</ns><id>8</id>
<revision><id>1008</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''cat''' (''Felis catus'') is a small furry [[mammal]] that people keep as a pet. It descends from the African wildcat, which began to live near farmers who stored [[wheat]] and other grain about ten thousand years ago. Like its feline relatives the [[tiger]], the [[lion]] and the [[jaguar]], it is a [[predator]] with sharp claws and good night vision. Cats hunt mice and birds, and a young cat is called a kitten. Cats and [[dog]]s are the most familiar household animals.

[[Category:Mammals]]
[[de:Hauskatze]] [[es:Felis silvestris catus]]</text></revision></page>

<page><title>Dog</title><ns>0</ns><id>9</id>
<revision><id>1009</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''dog''' is a domestic [[mammal]] descended from the [[wolf]]. It was the first animal that people tamed, long before the [[cat]]. Hundreds of breeds exist, and they herd sheep, guard houses, guide blind people or simply live as pets. A dog has a keen sense of smell, inherited from a [[predator]] that tracked its prey in packs. A young dog is called a puppy. In [[India]] and [[South America]], village dogs are sometimes killed by [[leopard]]s or [[jaguar]]s.

[[Category:Mammals]] [[Category:Articles needing sources]]</text></revision></page>

<page><title>Big cat</title><ns>0</ns><id>10</id>
<revision><id>1010</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''big cat''' is any of the large wild members of the cat family. In the narrow sense the term covers the genus ''[[Panthera]]'': the [[tiger]], [[lion]], [[jaguar]], [[leopard]] and [[snow leopard]]. In everyday use it also takes in the [[cheetah]] and the [[cougar]]. All of these animals are meat-eating [[mammal]]s that stalk their prey, and each needs a wide territory. Hunting for fur and the clearing of forest have made most species much rarer than they once were.

[[Category:Big cats]]</text></revision></page>

<page><title>Panthera</title><ns>0</ns><id>11</id>
<revision><id>1011</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''''Panthera''''' is a genus of [[mammal]]s in the cat family. It has five living species: the [[tiger]], the [[lion]], the [[jaguar]], the [[leopard]] and the snow leopard. All but the last can roar, thanks to the structure of the throat. The jaguar, ''Panthera onca'', is the only one that lives wild in [[South America]], while the others inhabit Africa or Asia. These [[big cat]]s are the top [[predator]]s of their habitats, and their ancestors probably arose in Asia.

[[Category:Big cats]]</text></revision></page>

<page><title>Mammal</title><ns>0</ns><id>12</id>
<revision><id>1012</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''mammal''' is a warm-blooded animal that has hair or fur and feeds its young on milk. More than {{formatnum:6000}} species are known, from tiny bats to the blue whale. Rodents such as the [[capybara]] form the largest group. Meat-eaters include the [[dog]], the [[cat]] and wild [[predator]]s like the [[tiger]] and the [[jaguar]]. Nearly all mammals give birth to live young. People are mammals too, and they keep cows, goats and sheep for meat, wool and [[cheese]].

[[Category:Mammals]]</text></revision></page>

<page><title>Predator</title><ns>0</ns><id>13</id>
<revision><id>1013</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''predator''' is an animal that hunts, kills and eats other animals, which are its prey. Some predators chase their prey, as the [[cheetah]] does, and some hunt in groups, like the [[lion]]. Others wait in ambush: the [[jaguar]] springs from cover, and the [[Python (snake)|python]] lies still until a small [[mammal]] comes near. Sharp teeth, claws and venom are common weapons. A species that nothing else hunts, such as the [[tiger]], is called an apex predator.

[[Category:Animals]]</text></revision></page>

<page><title>Snake</title><ns>0</ns><id>14</id>
<revision><id>1014</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''snake''' is a long reptile with scales and no legs. Snakes live on every continent except Antarctica, and all of them are [[predator]]s that swallow their prey whole. Some species, such as the cobra of [[India]], kill with venom. Others, such as the [[Python (snake)|python]] and the [[Green anaconda|anaconda]], coil around an animal and squeeze it. Most snakes lay eggs, and all shed their skin as they grow. They eat birds, frogs and small [[mammal]]s, and many kinds live in the [[rainforest]].

[[Category:Snakes]]</text></revision></page>

<page><title>Python (snake)</title><ns>0</ns><id>15</id>
<revision><id>1015</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''python''' is a large [[snake]] of Africa, Asia and Australia. It has no venom, and kills its prey by coiling around it. The reticulated python, which lives in the [[rainforest]]s of [[Java]] and other parts of [[Indonesia]], is the longest snake in the world and can exceed {{convert|6|m|ft}}. The [[Green anaconda|anaconda]] is shorter but heavier. These reptiles eat birds and [[mammal]]s, and the female guards her eggs. Escaped pet pythons have become a harmful [[predator]] in Florida.

[[Category:Snakes]]</text></revision></page>

<page><title>Green anaconda</title><ns>0</ns><id>16</id>
<revision><id>1016</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''green anaconda''' is the heaviest [[snake]] in the world. It lives in the swamps and slow streams of [[South America]], above all in the basin of the [[Amazon River|Amazon]]. The reptile waits in shallow [[water]] near the [[Bank (geography)|bank]], seizes a [[capybara]] or a bird, and squeezes it to death as a [[Python (snake)|python]] does. Unlike pythons, anacondas give birth to live young. Females grow much larger than males, and the [[jaguar]] is one of the few animals that hunt them.

[[Category:Snakes]] [[Category:Animals of South America]]</text></revision></page>

<page><title>Capybara</title><ns>0</ns><id>17</id>
<revision><id>1017</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''capybara''' is the largest living rodent, a barrel-shaped [[mammal]] that weighs about {{convert|50|kg|lb}}. It lives in groups on the grassy [[Bank (geography)|banks]] of [[river]]s and lakes across much of [[South America]], including the [[Amazon rainforest|Amazon]]. The animal has partly webbed feet and grazes on grass and water plants. When a [[jaguar]] or a [[cougar]] approaches, it dives and can stay under for several minutes, although in the water it may meet an [[anaconda]].

[[Category:Mammals]] [[Category:Animals of South America]]</text></revision></page>

<page><title>Car</title><ns>0</ns><id>18</id>
<revision><id>1018</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''car''' or '''automobile''' is a road vehicle with four wheels that carries a driver and a few passengers. [[Carl Benz]] patented an early one in 1886, and [[Henry Ford]] made cars affordable by building one model on an assembly line. Most are driven by an [[Internal combustion engine|engine]] that burns petrol or diesel, though electric motors are now common. Body styles include the saloon, the estate and the [[sports car]]. Well-known manufacturers include [[Ford Motor Company|Ford]], Toyota, [[Tata Motors|Tata]] and [[Jaguar Cars|Jaguar]].

[[Category:Cars]]
[[de:Automobil]] [[es:Automóvil]]</text></revision></page>

<page><title>Jaguar Cars</title><ns>0</ns><id>19</id>
<revision><id>1019</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox company
| name = Jaguar Cars
| industry = [[Car|Automotive]]
| founded = 1922
| founder = [[William Lyons]], William Walmsley
| headquarters = [[Coventry]], England
}}
'''Jaguar Cars''' is a British maker of luxury [[car]]s and [[sports car]]s, based in [[Coventry]]. The company began in 1922 as a builder of motorcycle sidecars, and took the name Jaguar in 1945. Its badge shows a leaping [[jaguar]].

== Models ==
Famous Jaguar models include the [[Jaguar XK120|XK120]], the [[Jaguar E-Type|E-Type]] and the [[Jaguar XJ|XJ]] saloon. Its racing cars won at Le Mans five times in the 1950s.

== Owners ==
[[William Lyons|Lyons]] led the firm until 1972. [[Ford Motor Company|Ford]] later bought the manufacturer, and sold it to [[Tata Motors]] in 2008.

[[Category:Car manufacturers]] [[Category:Companies of the United Kingdom]]
[[de:Jaguar Cars]]</text></revision></page>

<page><title>Jaguar E-Type</title><ns>0</ns><id>20</id>
<revision><id>1020</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''Jaguar E-Type''' is a British [[sports car]] that [[Jaguar Cars|Jaguar]] built in [[Coventry]] from 1961 to 1974. The model was sold as a coupé and as a convertible, each with a long bonnet and disc brakes on all four wheels. Its six-cylinder [[Internal combustion engine|engine]], developed from that of the [[Jaguar XK120|XK120]], gave a claimed top speed of {{convert|150|mph|km/h}}. [[William Lyons|Lyons]] priced the [[car]] far below its Italian rivals, and most were exported to the [[United States]].

[[Category:Jaguar car models]]</text></revision></page>

<page><title>Jaguar XJ</title><ns>0</ns><id>21</id>
<revision><id>1021</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''Jaguar XJ''' is a series of luxury [[car]]s made by [[Jaguar Cars|Jaguar]] from 1968 to 2019. The first model was the last saloon designed under [[William Lyons]], and drivers praised its quiet, smooth ride. From 1972 it was offered with the twelve-cylinder [[Internal combustion engine|engine]] also used in the [[Jaguar E-Type|E-Type]]. Later generations, developed while [[Ford Motor Company|Ford]] owned the company, had aluminium bodies. Armoured versions of the vehicle carried prime ministers of the [[United Kingdom]].

[[Category:Jaguar car models]]</text></revision></page>

<page><title>Jaguar XK120</title><ns>0</ns><id>22</id>
<revision><id>1022</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''Jaguar XK120''' is a two-seat [[sports car]] that [[Jaguar Cars|Jaguar]] made from 1948 to 1954. [[William Lyons|Lyons]] showed it at a motor show in [[London]] to display a new six-cylinder [[Internal combustion engine|engine]], and demand was so strong that the model went into full production in [[Coventry]]. The number refers to its top speed of {{convert|120|mph|km/h}}. The [[automobile]] did well in races and rallies, and its line of successors led to the [[Jaguar E-Type|E-Type]].

[[Category:Jaguar car models]]</text></revision></page>

<page><title>Sports car</title><ns>0</ns><id>23</id>
<revision><id>1023</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''sports car''' is a low, light [[car]] designed for speed and sharp handling rather than for space. It usually has two seats, firm suspension and a powerful [[Internal combustion engine|engine]] that drives the rear wheels. Many models grew out of motor racing. Ferrari in [[Italy]], Porsche in Germany and [[Jaguar Cars|Jaguar]] in [[United Kingdom|Britain]] are famous manufacturers. Classic vehicles such as the [[Jaguar XK120]] and the [[Jaguar E-Type]] are now prized by collectors and fetch high prices at auction.

[[Category:Cars]]</text></revision></page>

<page><title>William Lyons</title><ns>0</ns><id>24</id>
<revision><id>1024</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = William Lyons
| birth_date = {{birth date|1901|9|4}}
| birth_place = Blackpool, England
| death_date = {{death date|1985|2|8}}
| occupation = Businessman
}}
'''Sir William Lyons''' (4 September 1901 – 8 February 1985) was an English businessman who co-founded the company that became [[Jaguar Cars]]. He was born in Blackpool, where he began making motorcycle sidecars in 1922. Six years later he moved the firm to [[Coventry]] to build [[car]]s. Although he had no training as a designer, Lyons shaped most [[Jaguar Cars|Jaguar]] models himself, including the [[Jaguar XK120|XK120]] and the [[Jaguar XJ|XJ]]. The industrialist was knighted in 1956.

[[Category:Businesspeople]] [[Category:English people]]</text></revision></page>

<page><title>Ford Motor Company</title><ns>0</ns><id>25</id>
<revision><id>1025</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox company
| name = Ford Motor Company
| industry = [[Car|Automotive]]
| founded = 1903
| founder = [[Henry Ford]]
| headquarters = Dearborn, Michigan
}}
The '''Ford Motor Company''' is an American [[car]] manufacturer founded by [[Henry Ford]] in 1903. Its Model T, introduced in 1908, brought the [[automobile]] to ordinary families across the [[United States]]. The company later became known for pickup trucks and for the Mustang, a popular [[sports car]]. Its shares have traded on the [[stock market]] since 1956. Ford owned [[Jaguar Cars|Jaguar]] for nearly twenty years, and sold it with Land Rover to [[Tata Motors|Tata]] in 2008.

[[Category:Car manufacturers]] [[Category:Companies of the United States]]</text></revision></page>

<page><title>Henry Ford</title><ns>0</ns><id>26</id>
<revision><id>1026</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Henry Ford
| birth_date = {{birth date|1863|7|30}}
| birth_place = Michigan, [[United States]]
| death_date = {{death date|1947|4|7}}
| occupation = Industrialist
}}
'''Henry Ford''' (30 July 1863 – 7 April 1947) was an American industrialist who founded the [[Ford Motor Company]]. He grew up on a farm in Michigan and built his first [[car]], with a small petrol [[Internal combustion engine|engine]], in 1896. In 1913 his factory introduced a moving assembly line, which cut the cost of each vehicle. Ford distrusted [[bank]]s and kept the firm in his family. The businessman also tried, and failed, to grow rubber in the [[Amazon rainforest|Amazon]].

[[Category:Businesspeople]] [[Category:American people]]</text></revision></page>

<page><title>Internal combustion engine</title><ns>0</ns><id>27</id>
<revision><id>1027</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">An '''internal combustion engine''' is a machine that burns fuel inside a cylinder to produce motion. The hot gas, at high [[pressure]], pushes a piston, which turns a shaft connected to the wheels. Such engines run on petrol or diesel and power most [[car]]s, lorries and motorcycles. [[Ford Motor Company|Ford]] fitted four cylinders to its Model T, while [[Jaguar Cars|Jaguar]] used six or twelve in its [[sports car]]s. The exhaust pollutes the air, so manufacturers are turning to electric motors.

[[Category:Cars]]</text></revision></page>

<page><title>Tata Motors</title><ns>0</ns><id>28</id>
<revision><id>1028</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox company
| name = Tata Motors
| industry = [[Car|Automotive]]
| founded = 1945
| headquarters = Mumbai, [[India]]
}}
'''Tata Motors''' is a vehicle manufacturer based in Mumbai, [[India]]. The company was founded in 1945 to build locomotives, and went on to make lorries, buses and [[car]]s. One of its models, the Nano, had a tiny rear [[Internal combustion engine|engine]] and was promoted as the cheapest car in the world. In 2008 the firm took out a large [[loan]] to buy [[Jaguar Cars|Jaguar]] and Land Rover from [[Ford Motor Company|Ford]], which gave it several factories in the [[United Kingdom]].

[[Category:Car manufacturers]] [[Category:Articles needing sources]]</text></revision></page>

<page><title>Bank</title><ns>0</ns><id>29</id>
<revision><id>1029</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Other uses}}
A '''bank''' is a financial business that accepts deposits of [[money]] and makes [[loan]]s. It earns a profit by charging borrowers more [[interest]] than it pays on savings accounts. Banks also handle payments, issue credit cards and exchange currency for their customers.

== History ==
Modern banking grew up in the trading cities of [[Italy]]. Today a [[central bank]], such as the [[Bank of England]], usually watches over commercial banks like [[Bank of America]], since the failure of one can spread panic to the rest.

[[Category:Banks]]
[[de:Bank]] [[es:Banco]]</text></revision></page>

<page><title>Bank of America</title><ns>0</ns><id>30</id>
<revision><id>1030</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox company
| name = Bank of America
| industry = [[Bank]]ing
| founded = 1904
| founder = [[Amadeo Giannini]]
| headquarters = [[Charlotte, North Carolina]]
}}
'''Bank of America''' is one of the largest [[bank]]s in the [[United States]]. It offers deposit accounts, credit cards, mortgages and business [[loan]]s, and manages [[money]] for investors. The company traces its history to the Bank of Italy, which [[Amadeo Giannini|Giannini]] opened in [[San Francisco]] in 1904. After a merger in 1998 its headquarters moved to [[Charlotte, North Carolina|Charlotte]]. During the financial crisis of 2008 the lender agreed to buy Merrill Lynch, a [[stock market]] broker.

[[Category:Banks]] [[Category:Companies of the United States]]
[[de:Bank of America]]</text></revision></page>

<page><title>Bank of England</title><ns>0</ns><id>31</id>
<revision><id>1031</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox company
| name = Bank of England
| type = [[Central bank]]
| founded = 1694
| headquarters = [[London]]
}}
The '''Bank of England''' is the [[central bank]] of the [[United Kingdom]]. It was founded in [[London]] in 1694 to raise a [[loan]] for the government, and it remained in private hands until 1946. The institution issues paper [[money]], sets the main [[interest]] rate in order to control inflation, and supervises the country's commercial [[bank]]s. Its vaults under Threadneedle Street hold about {{formatnum:400000}} bars of [[gold]], most of them kept for other owners.

[[Category:Banks]]</text></revision></page>

<page><title>Central bank</title><ns>0</ns><id>32</id>
<revision><id>1032</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''central bank''' is a public institution that manages the currency of a country. It issues [[money]], sets a basic rate of [[interest]], and makes emergency [[loan]]s to commercial [[bank]]s in a financial crisis. Its usual aim is to keep prices stable. Many central banks hold reserves of [[gold]] and foreign currency. Examples are the [[Bank of England]] and the [[Federal Reserve]] of the [[United States]], whose decisions can move the [[stock market]] within seconds.

[[Category:Banks]]</text></revision></page>

<page><title>Money</title><ns>0</ns><id>33</id>
<revision><id>1033</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Money''' is anything that people generally accept as payment for goods and debts. It also measures prices and stores wealth. Early coins were made of [[gold]] and silver, and paper notes were first used in China. Today each currency, such as the dollar of the [[United States]], is issued by a [[central bank]]. Only a small part of it is cash: most exists as deposits in [[bank]] accounts, where savings earn [[interest]] and new money is created through [[loan]]s.

[[Category:Finance]]
[[de:Geld]] [[es:Dinero]]</text></revision></page>

<page><title>Loan</title><ns>0</ns><id>34</id>
<revision><id>1034</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''loan''' is a sum of [[money]] that a borrower receives and promises to pay back, usually with [[interest]]. The lender is often a [[bank]], which first checks the customer's income and credit record. A mortgage is a loan used to buy a house, and many people also borrow to buy a [[car]]. If the debt is not repaid, the lender may go to [[court]] or seize the property. Companies can raise funds on the [[stock market]] instead of borrowing.

[[Category:Finance]]</text></revision></page>

<page><title>Interest</title><ns>0</ns><id>35</id>
<revision><id>1035</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Interest''' is the price paid for borrowing [[money]], stated as a yearly percentage of the debt. A [[bank]] pays interest on savings deposits and charges a higher rate on [[loan]]s and credit cards. With compound interest, each payment is added to the sum and earns more in turn. A [[central bank]] such as the [[Bank of England]] raises its rate to slow inflation, which tends to lower prices on the [[stock market]]. In many countries the [[law]] limits what lenders may charge.

[[Category:Finance]]</text></revision></page>

<page><title>Stock market</title><ns>0</ns><id>36</id>
<revision><id>1036</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''stock market''' is a place where investors buy and sell shares in companies. A firm sells shares to raise [[money]] without taking a [[loan]], and its shareholders may receive part of the profit. Large exchanges operate in New York, [[London]] and Tokyo, where most trading is now done by [[computer]]. [[Apple Inc.|Apple]] and [[Amazon (company)|Amazon]] are among the most valuable listed companies. The financial crash of 1929 was followed by the failure of thousands of American [[bank]]s.

[[Category:Finance]]</text></revision></page>

<page><title>Amadeo Giannini</title><ns>0</ns><id>37</id>
<revision><id>1037</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Amadeo Giannini
| birth_date = {{birth date|1870|5|6}}
| birth_place = San Jose, [[California]]
| death_date = {{death date|1949|6|3}}
| occupation = Banker
}}
'''Amadeo Giannini''' (6 May 1870 – 3 June 1949) was an American banker who founded the business that became [[Bank of America]]. The son of immigrants from [[Italy]], he first worked as a dealer in [[fruit]] and vegetables. In 1904 he opened a [[bank]] in [[San Francisco]] for working people whom other lenders ignored. After the earthquake of 1906 Giannini rescued its [[money]] from the fire and made [[loan]]s from a makeshift desk. The financier later opened branches throughout [[California]].

[[Category:Businesspeople]] [[Category:American people]]</text></revision></page>

<page><title>River</title><ns>0</ns><id>38</id>
<revision><id>1038</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''river''' is a natural stream of fresh [[water]] that flows downhill to a sea, a lake or another river. It runs in a channel between two [[Bank (geography)|banks]], and the smaller streams that join it are its tributaries. After heavy rain it may [[flood]] its valley and leave fertile mud behind. The [[Amazon River|Amazon]] carries more water than any other. Many cities grew up beside rivers, among them [[London]] on the [[River Thames|Thames]] and [[Vienna]] on the [[Danube]].

[[Category:Rivers]]
[[de:Fluss]] [[es:Río]]</text></revision></page>

<page><title>Bank (geography)</title><ns>0</ns><id>39</id>
<revision><id>1039</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''bank''' is the sloping land along the edge of a [[river]] or stream. The left and right banks are named as seen when facing downstream. Flowing [[water]] wears away the outer bank of a bend and drops sand and mud on the inner shore, while the roots of trees hold the soil in place. In a [[flood]] the river spills over its banks. Those of the [[Amazon River|Amazon]] lie submerged for months each year, and those of the [[River Thames|Thames]] in [[London]] are walled with stone.

[[Category:Landforms]] [[Category:Rivers]]</text></revision></page>

<page><title>Amazon River</title><ns>0</ns><id>40</id>
<revision><id>1040</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox river
| name = Amazon
| source = [[Andes]], [[Peru]]
| mouth = Atlantic Ocean
| length = {{convert|6400|km|mi}}
}}
The '''Amazon River''' in [[South America]] is the largest [[river]] in the world by volume of [[water]]. It rises in the [[Andes]] of [[Peru]] and flows about {{convert|6400|km|mi}} east through [[Brazil]] to the Atlantic Ocean.&lt;ref&gt;Estimates of the length differ with the choice of source and mouth.&lt;/ref&gt; Dense [[Amazon rainforest|rainforest]] lines each [[Bank (geography)|bank]] of the Amazon, and in the wet season the stream [[flood]]s far into the trees. Ships can sail upriver to [[Manaus]] and beyond. Its wildlife includes [[piranha]]s, pink dolphins and the [[anaconda]].

== Notes ==
{{Reflist}}

[[Category:Rivers]] [[Category:South America]]
[[de:Amazonas]] [[es:Río Amazonas]]</text></revision></page>

<page><title>Amazon rainforest</title><ns>0</ns><id>41</id>
<revision><id>1041</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''Amazon rainforest''', or '''Amazonia''', is the largest tropical [[rainforest]] on [[Earth]]. It covers most of the basin of the [[Amazon River|Amazon]], and about 60% of it lies in [[Brazil]], with much of the rest in [[Peru]] and Colombia. The jungle shelters millions of species of insects, plants and other life, among them the [[jaguar]], the [[capybara]] and the [[green anaconda]].

== Threats ==
Large areas of forest have been cut and burned for cattle pasture. Illegal [[gold]] mining has also poisoned streams with [[Mercury (element)|mercury]].

[[Category:Forests]] [[Category:South America]]
[[es:Amazonia]]</text></revision></page>

<page><title>Rainforest</title><ns>0</ns><id>42</id>
<revision><id>1042</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''rainforest''' is a dense forest that receives heavy rain through most of the year. Tropical rainforests grow near the equator, and the largest are the [[Amazon rainforest|Amazon]] in [[South America]], the Congo in Africa and the jungles of [[Indonesia]]. Their tall trees form a canopy that shades the ground. They hold perhaps half of all species of plants and animals, including the [[jaguar]], the [[tiger]] and many [[snake]]s. A cooler kind of rainforest grows on the coast west of [[Seattle]].

[[Category:Forests]]</text></revision></page>

<page><title>Flood</title><ns>0</ns><id>43</id>
<revision><id>1043</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''flood''' is an overflow of [[water]] onto land that is usually dry. Most floods happen when heavy rain or melting snow makes a [[river]] burst its [[Bank (geography)|banks]], though storms can also drive the sea ashore. They destroy homes and crops, but the mud they leave is good for growing [[rice]]. The [[Amazon River|Amazon]] rises and falls with the seasons every year. [[London]] is protected by a movable barrier across the [[Thames]], and [[Vienna]] by a relief channel beside the [[Danube]].

[[Category:Rivers]]</text></revision></page>

<page><title>Danube</title><ns>0</ns><id>44</id>
<revision><id>1044</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox river
| name = Danube
| source = Black Forest, Germany
| mouth = Black Sea
| length = {{convert|2850|km|mi}}
}}
The '''Danube''' ({{lang|de|Donau}} in German) is the second longest [[river]] in [[Europe]], after the Volga in [[Russia]]. It rises in Germany and flows {{convert|2850|km|mi}} east, through [[Austria]] and Hungary, to a marshy delta on the Black Sea. Four capital cities stand on its [[Bank (geography)|banks]]: [[Vienna]], Bratislava, Budapest and Belgrade. The stream once marked the northern frontier of the empire of [[Rome]]. Barges carry grain along it, and its valley has suffered many [[flood]]s.

[[Category:Rivers]] [[Category:Europe]]</text></revision></page>

<page><title>River Thames</title><ns>0</ns><id>45</id>
<revision><id>1045</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''River Thames''' is a [[river]] in the south of the [[United Kingdom]]. It rises in the Cotswold hills and flows {{convert|346|km|mi}} through Oxford and [[London]] to the North Sea. The Houses of Parliament stand on its north [[Bank (geography)|bank]], and dozens of bridges cross the stream. Its lower course is tidal, so a barrier guards the capital against [[flood]]s. The [[water]] was once so polluted that almost nothing lived in it, but fish and seals have returned.

[[Category:Rivers]] [[Category:Europe]]</text></revision></page>

<page><title>Andes</title><ns>0</ns><id>46</id>
<revision><id>1046</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''Andes''' are the longest mountain range on land. They run about {{convert|7000|km|mi}} down the western side of [[South America]], through seven countries including [[Peru]] and Chile. The highest peak is Aconcagua in Argentina, and many others are active [[volcano]]es. Rain and melting snow on the eastern slopes feed the [[Amazon River|Amazon]]. The mountains are rich in copper, silver and [[gold]], and are home to the llama, the condor and the [[Cougar|puma]]. Potatoes were first farmed there.

[[Category:Landforms]] [[Category:South America]]</text></revision></page>

<page><title>Water</title><ns>0</ns><id>47</id>
<revision><id>1047</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Water''' is a clear liquid made of two [[chemical element]]s, hydrogen and oxygen. At a [[pressure]] of about one [[Bar (unit)|bar]] it freezes at 0&amp;nbsp;°C and boils at 100&amp;nbsp;°C, two points once used to mark the scale of a [[thermometer]]. Oceans cover about 71% of the surface of the [[Earth]]. Heat from the [[Sun]] lifts vapour into clouds, and the rain returns to the sea through [[river]]s. Every known living thing needs water. Ice has also been found on [[Mars]] and the [[Moon]].

[[Category:Chemistry]]
[[de:Wasser]] [[es:Agua]]</text></revision></page>

<page><title>Volcano</title><ns>0</ns><id>48</id>
<revision><id>1048</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''volcano''' is an opening in the crust of a [[planet]] through which lava, ash and gas escape. An eruption begins when the [[pressure]] of molten rock grows too great, and repeated eruptions build a mountain or an island. On [[Earth]], chains of volcanoes run along the [[Andes]] and through [[Java]] and the rest of [[Indonesia]]. Vesuvius in [[Italy]] buried Pompeii in the year 79. The ash makes rich soil for [[coffee]] and vines. Olympus Mons on [[Mars]] is far taller than any earthly peak.

[[Category:Landforms]]</text></revision></page>

<page><title>Amazon (company)</title><ns>0</ns><id>49</id>
<revision><id>1049</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox company
| name = Amazon
| industry = Retail, cloud computing
| founded = 1994
| founder = [[Jeff Bezos]]
| headquarters = [[Seattle]]
}}
'''Amazon''' is an American technology company based in [[Seattle]]. [[Jeff Bezos]] founded it in 1994 to sell books over the [[Internet]], and named it after the [[Amazon River]]. The online shop now sells almost every kind of product and delivers orders to customers from its own warehouses. The retailer also rents out [[computer]]s and [[software]] through its cloud service, and makes the Kindle reader, which competes with tablets from [[Apple Inc.|Apple]]. It joined the [[stock market]] in 1997.

[[Category:Technology companies]] [[Category:Companies of the United States]]
[[de:Amazon]]</text></revision></page>

<page><title>Jeff Bezos</title><ns>0</ns><id>50</id>
<revision><id>1050</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Jeff Bezos
| birth_date = {{birth date|1964|1|12}}
| birth_place = Albuquerque, New Mexico
| occupation = Businessman
}}
'''Jeff Bezos''' (born 12 January 1964) is an American businessman who founded [[Amazon (company)|Amazon]]. He studied engineering and [[computer]] science at Princeton, and worked for a [[bank]] and an investment fund in New York. In 1994 he moved to [[Seattle]] to start a bookshop on the [[Internet]]. Bezos was chief executive of the company until 2021, and its rise on the [[stock market]] made him a billionaire. The entrepreneur also started Blue Origin, which builds rockets and landers for the [[Moon]].

[[Category:Businesspeople]] [[Category:American people]]</text></revision></page>

<page><title>Apple Inc.</title><ns>0</ns><id>51</id>
<revision><id>1051</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox company
| name = Apple Inc.
| industry = [[Computer]]s, electronics
| founded = 1976
| founder = [[Steve Jobs]], [[Steve Wozniak]], Ronald Wayne
| headquarters = Cupertino, [[California]]
}}
'''Apple Inc.''' is an American technology company that designs [[computer]]s, phones and [[software]]. [[Steve Jobs]], [[Steve Wozniak]] and Ronald Wayne founded it in [[California]] in 1976. Its logo is an [[apple]] with a bite taken out.

== Products ==
The Macintosh of 1984 made the mouse and windows familiar. After [[Steve Jobs|Jobs]] returned to the firm in 1997, Apple released the iPod [[music]] player, the [[iPhone]] and the iPad. In 2018 its value on the [[stock market]] passed one trillion dollars.

[[Category:Technology companies]] [[Category:Companies of the United States]]
[[de:Apple]] [[es:Apple]]</text></revision></page>

<page><title>Steve Jobs</title><ns>0</ns><id>52</id>
<revision><id>1052</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Steve Jobs
| birth_date = {{birth date|1955|2|24}}
| birth_place = [[San Francisco]]
| death_date = {{death date|2011|10|5}}
| occupation = Businessman
}}
'''Steve Jobs''' (24 February 1955 – 5 October 2011) was an American businessman who co-founded [[Apple Inc.|Apple]] with [[Steve Wozniak|Wozniak]]. He was born in [[San Francisco]], and as a young man he travelled in [[India]] and took up [[Buddhism]]. Jobs led the team behind the Macintosh [[computer]], left the company in 1985, and funded the film studio Pixar. The entrepreneur returned in 1997 and, as chief executive, introduced the [[iPhone]]. He died of cancer in [[California]].

[[Category:Businesspeople]] [[Category:American people]]</text></revision></page>

<page><title>Steve Wozniak</title><ns>0</ns><id>53</id>
<revision><id>1053</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Steve Wozniak
| birth_date = {{birth date|1950|8|11}}
| birth_place = San Jose, [[California]]
| occupation = Engineer
}}
'''Steve Wozniak''' (born 11 August 1950) is an American engineer who co-founded [[Apple Inc.|Apple]] with [[Steve Jobs|Jobs]] in 1976. He grew up in [[California]] and worked on calculators before designing the company's first two [[computer]]s almost alone. Wozniak also wrote their [[software]], including a version of the [[programming language]] BASIC. His second machine sold in millions to homes and schools. The inventor later paid for two [[Rock music|rock]] festivals and taught computing to children.

[[Category:Computer scientists]] [[Category:American people]]</text></revision></page>

<page><title>IPhone</title><ns>0</ns><id>54</id>
<revision><id>1054</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{lowercase title}}
The '''iPhone''' is a line of smartphones made by [[Apple Inc.|Apple]]. [[Steve Jobs]] presented the first model in [[San Francisco]] in January 2007. It joined a mobile telephone, a [[music]] player and an [[Internet]] browser in one device, controlled through a touch screen instead of a keyboard. A year later the company opened an online store for [[software]] written by outside developers. Each phone is a small [[computer]] with a camera, and the product earns about half of the firm's revenue.

[[Category:Computing]]</text></revision></page>

<page><title>Computer</title><ns>0</ns><id>55</id>
<revision><id>1055</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''computer''' is an electronic machine that processes data by following a program. Its hardware includes a processor, memory, storage and devices such as a keyboard and screen. Its [[software]] is written in a [[programming language]] like [[Python (programming language)|Python]] or [[Java (programming language)|Java]]. The computers of the 1940s filled whole rooms, but silicon chips let [[Apple Inc.|Apple]] and others sell personal machines in the 1970s. Today billions of them, including phones such as the [[iPhone]], are joined by the [[Internet]].

[[Category:Computing]]
[[de:Computer]] [[es:Computadora]]</text></revision></page>

<page><title>Software</title><ns>0</ns><id>56</id>
<revision><id>1056</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Software''' is the set of programs that tell a [[computer]] what to do. An operating system manages the hardware, while applications let people write, play games or browse the [[Internet]]. Developers write source code in a [[programming language]] such as [[Java (programming language)|Java]], and test it to find mistakes, known as bugs. Companies like [[Apple Inc.|Apple]] keep much of their code secret. Open-source programs, including the [[Python (programming language)|Python]] interpreter, may be read, changed and shared by anyone.

[[Category:Computing]]</text></revision></page>

<page><title>Internet</title><ns>0</ns><id>57</id>
<revision><id>1057</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''Internet''' is the worldwide network that links [[computer]]s to one another. It grew from a research project that began in the [[United States]] in 1969, with its first message sent between two sites in [[California]]. Data travels across it in small packets. Email and the World Wide Web are its best-known services, and web servers often run [[software]] written in [[Java (programming language)|Java]] or [[Python (programming language)|Python]]. People go online to read news, use a [[bank]] or shop at [[Amazon (company)|Amazon]].

[[Category:Computing]]</text></revision></page>

<page><title>Programming language</title><ns>0</ns><id>58</id>
<revision><id>1058</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''programming language''' is a notation for writing instructions that a [[computer]] can carry out. Its syntax says how code must be written, and a compiler or an interpreter turns that code into operations of the machine. Programmers build [[software]] from variables, loops and functions. Fortran, from 1957, was among the first to be widely used. Popular languages today include C, [[Java (programming language)|Java]], designed by [[James Gosling|Gosling]], and [[Python (programming language)|Python]], designed by [[Guido van Rossum|Van Rossum]].

[[Category:Programming languages]]</text></revision></page>

<page><title>Python (programming language)</title><ns>0</ns><id>59</id>
<revision><id>1059</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Python''' is a [[programming language]] created by [[Guido van Rossum]] and first released in 1991. It is named after the comedy group [[Monty Python]], not the [[Python (snake)|snake]]. Python code marks its blocks by indentation and runs in an interpreter, so a script is often shorter than the same program in [[Java (programming language)|Java]]. The language is open-source [[software]] with a large library. Programmers use it for data analysis, machine learning, [[Internet|web]] services and research in fields such as [[astronomy]].

[[Category:Programming languages]]
[[de:Python (Programmiersprache)]] [[es:Python]]</text></revision></page>

<page><title>Java (programming language)</title><ns>0</ns><id>60</id>
<revision><id>1060</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Java''' is an object-oriented [[programming language]] designed by [[James Gosling]] and released by [[Sun Microsystems]] in 1995. It is named after [[coffee]] from the island of [[Java]]. A compiler turns Java code into bytecode, which runs on any [[computer]] that has a virtual machine. Unlike [[Python (programming language)|Python]], the language checks the types of variables before a program starts. It is widely used for server [[software]] in [[bank]]s and other large businesses, and for Android applications.

[[Category:Programming languages]]
[[de:Java (Programmiersprache)]]</text></revision></page>

<page><title>Guido van Rossum</title><ns>0</ns><id>61</id>
<revision><id>1061</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Guido van Rossum
| birth_date = {{birth date|1956|1|31}}
| birth_place = Netherlands
| occupation = Programmer
}}
'''Guido van Rossum''' (born 31 January 1956) is a Dutch programmer who created [[Python (programming language)|Python]]. He studied mathematics and [[computer]] science in Amsterdam, and began the [[programming language]] as a holiday project in December 1989. Van Rossum later moved to the [[United States]], where he wrote [[software]] for Google and Dropbox in [[California]]. The developer had the last word on the design of the language until 2018, when he stepped down and was replaced by an elected council.

[[Category:Computer scientists]]</text></revision></page>

<page><title>James Gosling</title><ns>0</ns><id>62</id>
<revision><id>1062</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = James Gosling
| birth_date = {{birth date|1955|5|19}}
| birth_place = Calgary, Canada
| occupation = Computer scientist
}}
'''James Gosling''' (born 19 May 1955) is a Canadian [[computer]] scientist who designed [[Java (programming language)|Java]]. He earned his doctorate in the [[United States]] and joined [[Sun Microsystems|Sun]] in 1984. There he began work in 1991 on a [[programming language]] for household devices, and wrote its first compiler and virtual machine. It found its success on the [[Internet]] instead. Gosling left the company in 2010, and the engineer later developed [[software]] for ocean robots and for [[Amazon (company)|Amazon]].

[[Category:Computer scientists]]</text></revision></page>

<page><title>Sun Microsystems</title><ns>0</ns><id>63</id>
<revision><id>1063</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox company
| name = Sun Microsystems
| industry = [[Computer]]s
| founded = 1982
| headquarters = Santa Clara, [[California]]
}}
'''Sun Microsystems''' was an American company that made [[computer]]s and [[software]]. It was founded in [[California]] in 1982, and its name came from the initials of the Stanford University Network. Sun sold workstations to engineers and servers to the young [[Internet]] industry. In 1995 it released [[Java (programming language)|Java]], the work of a team led by [[James Gosling|Gosling]]. The firm lost most of its value when the [[stock market]] fell after 2000, and Oracle bought it in 2010.

[[Category:Technology companies]] [[Category:Companies of the United States]]</text></revision></page>

<page><title>Astronomy</title><ns>0</ns><id>64</id>
<revision><id>1064</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Astronomy''' is the science of everything in the sky beyond the [[Earth]]. Astronomers study [[planet]]s, [[star]]s and [[galaxy|galaxies]], and the history of the universe as a whole. Ancient peoples tracked the [[Sun]] and the [[Moon]] to keep their calendars. The subject changed in 1609, when [[Galileo Galilei|Galileo]] turned a [[telescope]] on the night sky. Modern observatories, on mountains and in space, collect radio waves and X-rays as well as light, and have revealed [[quasar]]s and [[black hole]]s.

[[Category:Astronomy]]
[[de:Astronomie]] [[es:Astronomía]]</text></revision></page>

<page><title>Sun</title><ns>0</ns><id>65</id>
<revision><id>1065</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''Sun''' is the [[star]] at the centre of the [[Solar System]]. It is a ball of hot gas about 4.6 billion years old, which shines by turning hydrogen into helium in its core. Its gravity holds every [[planet]] in orbit, from [[Mercury (planet)|Mercury]] out to Neptune. Sunlight takes about eight minutes to reach the [[Earth]], where it drives the weather and feeds plants. The Sun itself circles the centre of the [[Milky Way]] once in roughly 230 million years.

[[Category:Solar System]]
[[de:Sonne]] [[es:Sol]]</text></revision></page>

<page><title>Solar System</title><ns>0</ns><id>66</id>
<revision><id>1066</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''Solar System''' is the [[Sun]] together with everything that orbits it. It has eight [[planet]]s. The inner four, [[Mercury (planet)|Mercury]], [[Venus]], [[Earth]] and [[Mars]], are small and rocky. The outer four, [[Jupiter]], [[Saturn]], Uranus and Neptune, are giants of gas and ice. There are also dwarf planets, moons, comets and a belt of asteroids. The system formed from a collapsing cloud of gas and dust about 4.6 billion years ago, in one arm of the [[Milky Way]].

[[Category:Solar System]]</text></revision></page>

<page><title>Planet</title><ns>0</ns><id>67</id>
<revision><id>1067</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''planet''' is a large round body that orbits a [[star]] and has cleared smaller objects from its path. The [[Solar System]] has eight, of which [[Mercury (planet)|Mercury]] is the smallest and [[Jupiter]] the largest. Planets make no visible light of their own, and shine in the sky by reflecting that of the [[Sun]]. Most are named after gods of [[Roman mythology]]. Since the 1990s, astronomers with powerful [[telescope]]s have found thousands of planets around other stars, some about the size of the [[Earth]].

[[Category:Planets]]
[[de:Planet]] [[es:Planeta]]</text></revision></page>

<page><title>Mercury (planet)</title><ns>0</ns><id>68</id>
<revision><id>1068</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Mercury''' is the smallest [[planet]] in the [[Solar System]] and the closest to the [[Sun]]. It completes an orbit in 88 days, and was named after the swift Roman god [[Mercury (mythology)|Mercury]]. Its rocky surface is covered with craters, like that of the [[Moon]]. With almost no atmosphere, it reaches about {{convert|430|C|F}} by day and is bitterly cold at night. Like [[Venus]], the planet has no moons. From [[Earth]] it is seen low in the sky at dawn or dusk.

[[Category:Planets]]
[[de:Merkur (Planet)]] [[es:Mercurio (planeta)]]</text></revision></page>

<page><title>Venus</title><ns>0</ns><id>69</id>
<revision><id>1069</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Venus''' is the second [[planet]] from the [[Sun]], with an orbit between those of [[Mercury (planet)|Mercury]] and the [[Earth]]. It is named after the goddess of love in [[Roman mythology]], and only the [[Moon]] outshines it in the night sky. A thick atmosphere of carbon dioxide traps heat and makes it the hottest planet. The [[pressure]] at the surface is about 92 [[Bar (unit)|bar]]. Spacecraft have used radar to map thousands of [[volcano]]es beneath its clouds.

[[Category:Planets]]</text></revision></page>

<page><title>Earth</title><ns>0</ns><id>70</id>
<revision><id>1070</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Earth''' is the third [[planet]] from the [[Sun]] and the only one known to carry life. It orbits between [[Venus]] and [[Mars]], at a distance of about 150 million kilometres, and the tilt of its axis causes the seasons. Liquid [[water]] covers most of the surface, under an atmosphere of nitrogen and oxygen. The crust is broken into moving plates, which raise mountains and [[volcano]]es. Earth has one natural satellite, the [[Moon]], and is the densest planet in the [[Solar System]].

[[Category:Planets]]
[[de:Erde]] [[es:Tierra]]</text></revision></page>

<page><title>Mars</title><ns>0</ns><id>71</id>
<revision><id>1071</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Mars''' is the fourth [[planet]] from the [[Sun]], a cold desert about half as wide as the [[Earth]]. Iron oxide in its dust gives it a red colour, and it is named after the god of war in [[Roman mythology]]. It has a thin atmosphere, two small moons and the largest [[volcano]] in the [[Solar System]]. Dry valleys show that [[river]]s of [[water]] once flowed there. Several spacecraft orbit the planet, and robot rovers search its rocks for signs of ancient life.

[[Category:Planets]]</text></revision></page>

<page><title>Jupiter</title><ns>0</ns><id>72</id>
<revision><id>1072</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Jupiter''' is the fifth [[planet]] from the [[Sun]] and the largest in the [[Solar System]]. It is a giant ball of hydrogen and helium, more than twice as massive as all the other planets together, and one orbit takes it nearly twelve years. Its Great Red Spot is a storm wider than the [[Earth]]. [[Galileo Galilei|Galileo]] discovered its four largest moons with a [[telescope]] in 1610. The planet is named after [[Jupiter (mythology)|Jupiter]], king of the Roman gods.

[[Category:Planets]]</text></revision></page>

<page><title>Moon</title><ns>0</ns><id>73</id>
<revision><id>1073</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''Moon''' is the only natural satellite of the [[Earth]]. It orbits at an average distance of {{convert|384400|km|mi}} and always turns the same face to our [[planet]]. Its phases come from the changing angle of light from the [[Sun]], and its gravity is the main cause of the tides. [[Galileo Galilei|Galileo]] drew its mountains and craters as he saw them through a [[telescope]]. In 1969 [[Neil Armstrong]], an astronaut from the [[United States]], became the first person to walk on it.

[[Category:Solar System]]</text></revision></page>

<page><title>Star</title><ns>0</ns><id>74</id>
<revision><id>1074</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''star''' is a huge ball of hot gas that shines through nuclear fusion. The nearest to the [[Earth]] is the [[Sun]], and a few thousand others can be seen in the night sky without a [[telescope]]. Stars are born in clouds of gas within a [[galaxy]], and many have [[planet]]s. They make most of the heavier [[chemical element]]s. A small star ends as a white dwarf, while a massive one explodes as a supernova and may leave a [[black hole]].

[[Category:Astronomy]]</text></revision></page>

<page><title>Galaxy</title><ns>0</ns><id>75</id>
<revision><id>1075</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''galaxy''' is a vast system of [[star]]s, gas, dust and dark matter held together by gravity. Galaxies may be spiral, elliptical or irregular in shape, and the largest hold trillions of stars. The [[Sun]] belongs to one called the [[Milky Way]]. Most large galaxies have a massive [[black hole]] at the centre, which can blaze as a [[quasar]] when gas falls in. Observations by [[telescope]] show that distant galaxies are moving away from us, a central discovery of modern [[astronomy]].

[[Category:Galaxies]]</text></revision></page>

<page><title>Milky Way</title><ns>0</ns><id>76</id>
<revision><id>1076</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''Milky Way''' is the spiral [[galaxy]] that contains the [[Solar System]]. It is about {{formatnum:100000}} light-years across and holds at least a hundred billion [[star]]s. From the [[Earth]] it looks like a pale band across the night sky, which [[Galileo Galilei|Galileo]] resolved into separate stars with his [[telescope]]. At its centre lies a [[black hole]] with four million times the mass of the [[Sun]]. That object swallows little gas, so it is far fainter than a [[quasar]].

[[Category:Galaxies]]</text></revision></page>

<page><title>Quasar</title><ns>0</ns><id>77</id>
<revision><id>1077</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''quasar''' is the extremely bright core of a distant [[galaxy]], powered by gas falling into a massive [[black hole]]. One quasar can give out more light than all the [[star]]s of the [[Milky Way]].

== Discovery ==
Quasars were first noticed with radio [[telescope]]s in the 1950s.&lt;ref&gt;The name is short for "quasi-stellar radio source".&lt;/ref&gt; In 1963 [[Maarten Schmidt]] measured the redshift of one and showed that it lay far beyond our galaxy. Because their light has travelled for billions of years, they let [[astronomy|astronomers]] study the early universe.

== Notes ==
{{Reflist}}

[[Category:Galaxies]] [[Category:Articles needing sources]]
[[de:Quasar]] [[es:Cuásar]]</text></revision></page>

<page><title>Black hole</title><ns>0</ns><id>78</id>
<revision><id>1078</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''black hole''' is a region of space where gravity is so strong that not even light can escape. Its boundary is called the event horizon. Small black holes form when a massive [[star]] collapses. Others, with millions or billions of times the mass of the [[Sun]], sit at the centre of the [[Milky Way]] and almost every other large [[galaxy]]. Gas spiralling into one grows hot and can shine as a [[quasar]]. A network of radio [[telescope]]s produced the first image of one in 2019.

[[Category:Astronomy]]</text></revision></page>

<page><title>Telescope</title><ns>0</ns><id>79</id>
<revision><id>1079</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''telescope''' is an instrument that gathers light with lenses or mirrors to make distant objects look brighter and nearer. It was invented in the Netherlands in 1608, and [[Galileo Galilei]] soon used one to observe the [[Moon]] and [[Jupiter]]. It remains the chief tool of [[astronomy]]. Large observatories stand high in the [[Andes]], where the sky is dry and clear. Radio telescopes discovered [[quasar]]s, and those in orbit photograph [[galaxy|galaxies]] near the edge of the visible universe.

[[Category:Astronomy]]</text></revision></page>

<page><title>Galileo Galilei</title><ns>0</ns><id>80</id>
<revision><id>1080</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Galileo Galilei
| birth_date = {{birth date|1564|2|15}}
| birth_place = Pisa, [[Italy]]
| death_date = {{death date|1642|1|8}}
| occupation = Astronomer, physicist
}}
'''Galileo Galilei''' (15 February 1564 – 8 January 1642) was an Italian astronomer and physicist. He was born in Pisa, [[Italy]], and studied the motion of falling bodies. With a [[telescope]] that he built himself he saw mountains on the [[Moon]], four moons of [[Jupiter]] and the phases of [[Venus]]. Galileo argued that the [[Earth]] moves around the [[Sun]]. For this a church [[court]] in [[Rome]] condemned him in 1633, and the scientist spent his last years under house arrest.

[[Category:Scientists]]</text></revision></page>

<page><title>Maarten Schmidt</title><ns>0</ns><id>81</id>
<revision><id>1081</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Maarten Schmidt
| birth_date = {{birth date|1929|12|28}}
| birth_place = Groningen, Netherlands
| death_date = {{death date|2022|9|17}}
| occupation = Astronomer
}}
'''Maarten Schmidt''' (28 December 1929 – 17 September 2022) was a Dutch astronomer who first measured the distance of a [[quasar]]. He studied [[astronomy]] at Leiden, where he worked on the structure of the [[Milky Way]], and then moved to [[California]]. In 1963, using the great [[telescope]] on Palomar Mountain, Schmidt found that the radio source 3C 273 was no nearby [[star]] but a remote object brighter than a whole [[galaxy]]. The scientist later showed that quasars were commoner in the early universe.

[[Category:Scientists]]</text></revision></page>

<page><title>Mercury (element)</title><ns>0</ns><id>82</id>
<revision><id>1082</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Mercury''', also called '''quicksilver''', is a [[chemical element]] with the symbol Hg and atomic number 80. It is a heavy, silvery metal that is liquid at room temperature and freezes at about {{convert|-39|C|F}}. It was long used in [[thermometer]]s and in instruments that measure [[pressure]], and miners use it to dissolve [[gold]]. Mercury is toxic, and the poison builds up in fish that live in polluted [[water]]. The metal shares its name with the [[Mercury (planet)|planet]] and the [[Mercury (mythology)|god]].

[[Category:Chemical elements]]
[[de:Quecksilber]] [[es:Mercurio (elemento)]]</text></revision></page>

<page><title>Chemical element</title><ns>0</ns><id>83</id>
<revision><id>1083</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''chemical element''' is a substance whose atoms all have the same number of protons. The periodic table lists 118 of them by this atomic number. Most are metals, such as iron, [[gold]] and [[Mercury (element)|mercury]]. Elements join to form compounds: hydrogen and oxygen, for example, make [[water]]. The lightest date from the beginning of the universe, while most others were made in [[star]]s. Dmitri Mendeleev arranged the table in [[Russia]] in 1869, and [[Marie Curie|Curie]] added two radioactive elements to it.

[[Category:Chemical elements]]</text></revision></page>

<page><title>Gold</title><ns>0</ns><id>84</id>
<revision><id>1084</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Gold''' is a [[chemical element]] with the symbol Au and atomic number 79. It is a soft, dense, yellow metal that does not rust, though it dissolves in [[Mercury (element)|mercury]]. People have made it into jewellery and [[money]] for thousands of years, and [[central bank]]s still keep it in their vaults. Because it conducts electricity well, small amounts go into every [[computer]]. Its discovery in a [[river]] in [[California]] in 1848 drew about {{formatnum:300000}} people there.

[[Category:Chemical elements]]</text></revision></page>

<page><title>Thermometer</title><ns>0</ns><id>85</id>
<revision><id>1085</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''thermometer''' is an instrument that measures temperature. The traditional kind is a narrow glass tube in which a liquid, either [[Mercury (element)|mercury]] or coloured alcohol, expands as it warms. Early devices were tried in [[Italy]] in the time of [[Galileo Galilei|Galileo]], and Daniel Fahrenheit made a reliable mercury thermometer in 1714. The Celsius scale was based on the freezing and boiling points of [[water]] at normal air [[pressure]]. Because the metal is toxic, doctors now use electronic thermometers.

[[Category:Physics]]</text></revision></page>

<page><title>Pressure</title><ns>0</ns><id>86</id>
<revision><id>1086</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Pressure''' is the force that acts on each unit of area of a surface. It is measured in pascals or in [[Bar (unit)|bars]]. The atmosphere of the [[Earth]] presses on everything at sea level strongly enough to hold up a column of [[Mercury (element)|mercury]] {{convert|760|mm|in}} high, which is how the first barometer worked. Pressure falls as one climbs a mountain and rises with depth in [[water]]. The pressure of hot gas drives the pistons of an [[Internal combustion engine|engine]] and the eruption of a [[volcano]].

[[Category:Physics]]</text></revision></page>

<page><title>Bar (unit)</title><ns>0</ns><id>87</id>
<revision><id>1087</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''bar''' is a metric unit of [[pressure]] equal to {{formatnum:100000}} pascals. One bar is slightly less than the average pressure of the atmosphere at sea level on [[Earth]], and equals about 750 millimetres of [[Mercury (element)|mercury]]. Weather maps often use the millibar, a thousandth of the unit. The tyres of a [[car]] are pumped to a little over two bar, and an espresso machine brews [[coffee]] at about nine. A diver's gauge gains one bar for every ten metres of [[water]].

[[Category:Physics]]</text></revision></page>

<page><title>Marie Curie</title><ns>0</ns><id>88</id>
<revision><id>1088</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Marie Curie
| birth_date = {{birth date|1867|11|7}}
| birth_place = Warsaw
| death_date = {{death date|1934|7|4}}
| occupation = Physicist, chemist
| spouse = Pierre Curie
}}
'''Marie Curie''' (7 November 1867 – 4 July 1934) was a Polish and French physicist and chemist who studied radioactivity. She was born in Warsaw, then ruled by [[Russia]], and moved to [[Paris]] in 1891. With her husband Pierre she discovered two [[chemical element]]s, polonium and radium. Curie won the Nobel Prize in Physics in 1903 and in Chemistry in 1911. During the First World War the scientist fitted [[car]]s with X-ray equipment for the wounded soldiers of [[France]].

[[Category:Scientists]]</text></revision></page>

<page><title>Mercury (mythology)</title><ns>0</ns><id>89</id>
<revision><id>1089</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Mercury''' is the messenger of the gods in [[Roman mythology]], and the god of merchants, travellers and thieves. He is the son of [[Jupiter (mythology)|Jupiter]] and Maia, and took over many myths of the Greek god Hermes. Artists show him with winged sandals and a staff wound with two [[snake]]s, often holding a purse of [[money]]. His temple in [[Rome]] stood near the Circus Maximus. The fast-moving planet [[Mercury (planet)|Mercury]] and the liquid metal [[Mercury (element)|mercury]] both bear his name.

[[Category:Roman gods]]</text></revision></page>

<page><title>Jupiter (mythology)</title><ns>0</ns><id>90</id>
<revision><id>1090</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Jupiter''' is the king of the gods in [[Roman mythology]], and the god of the sky and thunder. He matches the Greek god Zeus. In myth he is the husband of Juno and the father of Minerva and [[Mercury (mythology)|Mercury]], and his symbols are the eagle and the thunderbolt. The people of [[Rome]] saw him as the guardian of oaths and of the [[law]], and built his chief temple on the Capitoline Hill. The largest [[planet]], [[Jupiter]], is named after him.

[[Category:Roman gods]]</text></revision></page>

<page><title>Roman mythology</title><ns>0</ns><id>91</id>
<revision><id>1091</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Roman mythology''' is the body of stories that the people of ancient [[Rome]] told about their gods and the origin of their city. Many myths were borrowed from Greece, so that Zeus became [[Jupiter (mythology)|Jupiter]] and Hermes became [[Mercury (mythology)|Mercury]]. Others were native to [[Italy]], such as the legend of Romulus and Remus, twins nursed by a wolf. The poets Virgil and Ovid spread the tales through [[Europe]]. The [[planet]]s [[Venus]] and [[Mars]] carry the names of a Roman goddess and god.

[[Category:Religion]]</text></revision></page>

<page><title>Buddhism</title><ns>0</ns><id>92</id>
<revision><id>1092</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Buddhism''' is a religion that began in northern [[India]] about {{formatnum:2500}} years ago with the teaching of the Buddha. It holds that suffering comes from craving, and that right conduct, meditation and wisdom lead to the release called [[nirvana]]. Monks carried the faith across Asia, and the great temple of Borobudur was built on [[Java]], in what is now [[Indonesia]], around the ninth century. In modern times it has also gained followers in [[Europe]] and the [[United States]].

[[Category:Religion]]</text></revision></page>

<page><title>Nirvana</title><ns>0</ns><id>93</id>
<revision><id>1093</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Other uses}}
'''Nirvana''' is the goal of the spiritual path in [[Buddhism]]: the end of suffering and of the cycle of rebirth. The word comes from Sanskrit, an ancient language of [[India]], and means a blowing out, as of a flame. A person reaches it by putting out greed, hatred and delusion through meditation and right conduct. The terraces of the temple of Borobudur on [[Java]] picture this ascent. [[Kurt Cobain]] borrowed the word as the name of his band, [[Nirvana (band)|Nirvana]].

[[Category:Religion]]</text></revision></page>

<page><title>Music</title><ns>0</ns><id>94</id>
<revision><id>1094</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Music''' is the art of arranging sounds into melody, harmony and rhythm. People make it by singing and by playing instruments such as the [[piano]], the [[guitar]] and the drum, and every known culture has some form of it. In Western notation a composer writes notes on a staff and groups the beats into [[Bar (music)|bars]]. Styles range from the symphonies of [[Wolfgang Amadeus Mozart|Mozart]] and [[Ludwig van Beethoven|Beethoven]] to [[opera]], jazz and [[Rock music|rock]]. Most songs are now heard as recordings, often over the [[Internet]].

[[Category:Music]]
[[de:Musik]] [[es:Música]]</text></revision></page>

<page><title>Bar (music)</title><ns>0</ns><id>95</id>
<revision><id>1095</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">In written [[music]], a '''bar''' or '''measure''' is a short span of time that holds a fixed number of beats. Vertical lines on the staff divide one bar from the next, and the time signature says how many beats each contains. A waltz from [[Vienna]] has three beats to the bar, while most [[Rock music|rock]] songs have four. Melodies by [[Mozart]] often fall into phrases of four or eight bars, and a blues for [[guitar]] or [[piano]] usually repeats a pattern of twelve.

[[Category:Music]]</text></revision></page>

<page><title>Wolfgang Amadeus Mozart</title><ns>0</ns><id>96</id>
<revision><id>1096</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Wolfgang Amadeus Mozart
| birth_date = {{birth date|1756|1|27}}
| birth_place = [[Salzburg]]
| death_date = {{death date|1791|12|5}}
| death_place = [[Vienna]]
| occupation = Composer
| spouse = Constanze Weber
}}
'''Wolfgang Amadeus Mozart''' (27 January 1756 – 5 December 1791) was an Austrian composer who wrote more than 600 works of [[music]].

== Early life ==
Mozart was born in [[Salzburg]]. His father, [[Leopold Mozart|Leopold]], taught him the keyboard and violin, and took the child on tour to [[Paris]] and [[London]].

== Vienna ==
In 1781 the composer settled in [[Vienna]], where he married Constanze Weber. There he wrote symphonies, [[piano]] concertos and [[opera]]s, including ''[[The Magic Flute]]''. He died at 35, leaving his Requiem unfinished.&lt;ref&gt;His pupil Franz Xaver Süssmayr completed it.&lt;/ref&gt;

== Notes ==
{{Reflist}}

[[Category:Composers]] [[Category:People from Salzburg]]
[[de:Wolfgang Amadeus Mozart]] [[es:Wolfgang Amadeus Mozart]]</text></revision></page>

<page><title>Leopold Mozart</title><ns>0</ns><id>97</id>
<revision><id>1097</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Leopold Mozart
| birth_date = {{birth date|1719|11|14}}
| birth_place = Augsburg
| death_date = {{death date|1787|5|28}}
| death_place = [[Salzburg]]
| occupation = Violinist, composer
}}
'''Leopold Mozart''' (14 November 1719 – 28 May 1787) was a German violinist and composer, and the father of [[Wolfgang Amadeus Mozart]]. He was born in Augsburg and spent his working life in the orchestra of the archbishop of [[Salzburg]]. His textbook on violin playing was read across [[Europe]]. The teacher trained his daughter Maria Anna and his son [[Wolfgang Amadeus Mozart|Wolfgang]] in [[music]], and presented them to audiences in [[Vienna]], [[Paris]] and [[London]].

[[Category:Composers]] [[Category:People from Salzburg]]</text></revision></page>

<page><title>Ludwig van Beethoven</title><ns>0</ns><id>98</id>
<revision><id>1098</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Ludwig van Beethoven
| birth_date = December 1770
| birth_place = Bonn
| death_date = {{death date|1827|3|26}}
| death_place = [[Vienna]]
| occupation = Composer
}}
'''Ludwig van Beethoven''' (1770 – 26 March 1827) was a German composer and pianist. He was born in Bonn and moved to [[Vienna]] in 1792, the year after [[Wolfgang Amadeus Mozart|Mozart]] died. He wrote nine symphonies, 32 [[piano]] sonatas and one [[opera]], ''Fidelio''. Beethoven meant to dedicate his Third Symphony to [[Napoleon]], but changed his mind. The opening [[Bar (music)|bars]] of the Fifth are among the best known in all [[music]]. The composer went on writing after he had become deaf.

[[Category:Composers]]</text></revision></page>

<page><title>The Magic Flute</title><ns>0</ns><id>99</id>
<revision><id>1099</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''''The Magic Flute''''' ({{lang|de|Die Zauberflöte}}) is an [[opera]] in two acts by [[Wolfgang Amadeus Mozart|Mozart]], with words by Emanuel Schikaneder. It was first performed in [[Vienna]] on 30 September 1791, about two months before the composer died. The story opens with Prince Tamino fleeing a giant [[snake]], and follows his quest to find Pamina, daughter of the Queen of the Night. The work mixes [[music]] with spoken dialogue, and is often staged at the festival in [[Salzburg]].

[[Category:Operas]]</text></revision></page>

<page><title>Opera</title><ns>0</ns><id>100</id>
<revision><id>1100</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Opera''' is a form of theatre in which the story is sung to [[music]] played by an orchestra. It began in [[Italy]] around 1600 and spread across [[Europe]]. Solo songs, called arias, alternate with choruses and passages closer to speech. [[Wolfgang Amadeus Mozart|Mozart]] wrote about twenty operas, among them ''[[The Magic Flute]]'', and other leading composers were Verdi, Wagner and Puccini. Famous opera houses stand in Milan, [[Vienna]] and [[Paris]], and one was built in [[Manaus]], far up the [[Amazon River|Amazon]].

[[Category:Operas]]</text></revision></page>

<page><title>Piano</title><ns>0</ns><id>101</id>
<revision><id>1101</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''piano''' is a keyboard instrument in which felt hammers strike steel strings. Bartolomeo Cristofori invented it in [[Italy]] around 1700. A modern piano has 88 keys, and can play a note softly or loudly according to the touch of the finger. [[Wolfgang Amadeus Mozart|Mozart]] and [[Ludwig van Beethoven|Beethoven]] were both pianists who wrote concertos and sonatas for it. The instrument is also common in jazz and [[rock music]]: [[Freddie Mercury|Mercury]] played it on "[[Bohemian Rhapsody]]".

[[Category:Musical instruments]]</text></revision></page>

<page><title>Guitar</title><ns>0</ns><id>102</id>
<revision><id>1102</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The '''guitar''' is an instrument with six strings, which the player plucks or strums while pressing them against a fretted neck. The acoustic guitar, with its hollow wooden body, took its modern shape in Spain and is central to the [[music]] of [[Brazil]]. The electric guitar was developed in the [[United States]] in the 1930s and became the main sound of [[Rock music|rock]] bands. Brian May of [[Queen (band)|Queen]] built his own, and [[Kurt Cobain|Cobain]] of [[Nirvana (band)|Nirvana]] played left-handed.

[[Category:Musical instruments]]</text></revision></page>

<page><title>Rock music</title><ns>0</ns><id>103</id>
<revision><id>1103</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Rock music''' is a kind of popular [[music]] that grew out of blues and country songs in the [[United States]] in the 1950s. A typical band has a singer, an electric [[guitar]], a bass and drums, and plays four strong beats to the [[Bar (music)|bar]]. Groups from the [[United Kingdom]], such as the Beatles and [[Queen (band)|Queen]], sold albums and filled concerts around the world. Later styles include punk, heavy metal and [[grunge]], which [[Nirvana (band)|Nirvana]] made famous.

[[Category:Rock music]]</text></revision></page>

<page><title>Grunge</title><ns>0</ns><id>104</id>
<revision><id>1104</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Grunge''' is a style of [[rock music]] that arose in and around [[Seattle]] in the late 1980s. It mixed punk with heavy metal, using distorted [[guitar]]s and gloomy lyrics. Its bands began by playing in small clubs and [[Bar (establishment)|bars]]. The style reached a world audience in 1991 with the album ''[[Nevermind]]'' by [[Nirvana (band)|Nirvana]], and with records by Pearl Jam and Soundgarden. It faded in the years after the death of the singer [[Kurt Cobain]].

[[Category:Rock music]]</text></revision></page>

<page><title>Kurt Cobain</title><ns>0</ns><id>105</id>
<revision><id>1105</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Kurt Cobain
| birth_date = {{birth date|1967|2|20}}
| birth_place = Aberdeen, Washington
| death_date = {{death date|1994|4|5}}
| death_place = [[Seattle]]
| occupation = Singer, guitarist
| spouse = [[Courtney Love]]
}}
'''Kurt Cobain''' (20 February 1967 – 5 April 1994) was an American [[Rock music|rock]] musician, the singer and [[guitar]]ist of the band [[Nirvana (band)|Nirvana]]. He was born in Aberdeen, Washington, and wrote most of the group's songs. The album ''[[Nevermind]]'' made him a rock star and the best-known figure of [[grunge]]. Cobain married the singer Courtney Love in 1992. He disliked fame, and struggled with depression and addiction. The musician took his own life in [[Seattle]] at the age of 27.

[[Category:Rock musicians]] [[Category:American people]]
[[de:Kurt Cobain]] [[es:Kurt Cobain]]</text></revision></page>

<page><title>Nirvana (band)</title><ns>0</ns><id>106</id>
<revision><id>1106</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox musical artist
| name = Nirvana
| origin = Aberdeen, Washington
| genre = [[Grunge]]
| years_active = 1987–1994
}}
'''Nirvana''' was an American [[Rock music|rock]] band formed in 1987 by the singer [[Kurt Cobain]] and the bassist [[Krist Novoselic]]. The drummer [[Dave Grohl]] joined in 1990. The group came out of the [[grunge]] scene around [[Seattle]], and took its name from the idea of [[nirvana]] in [[Buddhism]]. It recorded three studio albums: ''Bleach'', ''[[Nevermind]]'' and ''In Utero''. Its songs set quiet verses against loud choruses. The band broke up when [[Kurt Cobain|Cobain]] died in 1994.

[[Category:Rock bands]]
[[de:Nirvana (US-amerikanische Band)]] [[es:Nirvana (banda)]]</text></revision></page>

<page><title>Nevermind</title><ns>0</ns><id>107</id>
<revision><id>1107</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''''Nevermind''''' is the second album by the American band [[Nirvana (band)|Nirvana]], released in September 1991. It was recorded mostly in [[California]], and was the group's first with [[Dave Grohl|Grohl]] on drums. [[Kurt Cobain|Cobain]] wrote the lyrics, sang and played [[guitar]]. Helped by its opening song, "Smells Like Teen Spirit", the record reached number one in the [[United States]] in January 1992. It has sold some 30 million copies, and it carried [[grunge]] into the mainstream of [[rock music]].

[[Category:Rock music]]</text></revision></page>

<page><title>Dave Grohl</title><ns>0</ns><id>108</id>
<revision><id>1108</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Dave Grohl
| birth_date = {{birth date|1969|1|14}}
| birth_place = Warren, Ohio
| occupation = Musician
}}
'''Dave Grohl''' (born 14 January 1969) is an American [[Rock music|rock]] musician. He played drums in punk bands as a teenager, and in 1990 he travelled to [[Seattle]] to join [[Nirvana (band)|Nirvana]]. His heavy drumming is heard on ''[[Nevermind]]'', the best-selling album of [[grunge]]. After the death of [[Kurt Cobain|Cobain]], the drummer recorded a set of his own songs almost alone. Grohl then formed the Foo Fighters, a band in which he sings and plays [[guitar]].

[[Category:Rock musicians]] [[Category:American people]]</text></revision></page>

<page><title>Freddie Mercury</title><ns>0</ns><id>109</id>
<revision><id>1109</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Freddie Mercury
| birth_date = {{birth date|1946|9|5}}
| birth_place = Zanzibar
| death_date = {{death date|1991|11|24}}
| death_place = [[London]]
| occupation = Singer, songwriter
}}
'''Freddie Mercury''' (5 September 1946 – 24 November 1991) was a British singer and songwriter who led the [[Rock music|rock]] band [[Queen (band)|Queen]]. He was born Farrokh Bulsara in Zanzibar and learned the [[piano]] at school in [[India]]. His family moved to England in 1964. Mercury was famous for his powerful voice and his command of a concert crowd. He loved [[opera]], and wrote the song "[[Bohemian Rhapsody]]". The singer died in [[London]] of an illness caused by AIDS.

[[Category:Rock musicians]]
[[de:Freddie Mercury]] [[es:Freddie Mercury]]</text></revision></page>

<page><title>Queen (band)</title><ns>0</ns><id>110</id>
<revision><id>1110</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox musical artist
| name = Queen
| origin = [[London]]
| genre = [[Rock music|Rock]]
| years_active = 1970–present
}}
'''Queen''' is a British [[Rock music|rock]] band formed in [[London]] in 1970. Its classic members were the singer [[Freddie Mercury]], Brian May on [[guitar]], John Deacon on bass and Roger Taylor on drums. The group layered many voices in the studio, most famously in "[[Bohemian Rhapsody]]", and all four wrote hit songs. It played to huge crowds in [[Brazil]] and at the Live Aid concert in 1985. Since [[Freddie Mercury|Mercury]] died, May and Taylor have toured with other singers.

[[Category:Rock bands]]</text></revision></page>

<page><title>Bohemian Rhapsody</title><ns>0</ns><id>111</id>
<revision><id>1111</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">"'''Bohemian Rhapsody'''" is a song by the band [[Queen (band)|Queen]], written by [[Freddie Mercury]] and released in 1975. It lasts almost six minutes and has no chorus. A ballad with [[piano]] leads to a [[guitar]] solo, a mock [[opera]] that calls on [[Galileo Galilei|Galileo]], and a burst of hard [[Rock music|rock]]. The single spent nine weeks at number one in the [[United Kingdom]], and returned to the top after [[Freddie Mercury|Mercury]] died in 1991. A film about the singer shares its title.

[[Category:Rock music]]</text></revision></page>

<page><title>Leo Tolstoy</title><ns>0</ns><id>112</id>
<revision><id>1112</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Leo Tolstoy
| birth_date = {{birth date|1828|9|9}}
| birth_place = Yasnaya Polyana, [[Russia]]
| death_date = {{death date|1910|11|20}}
| occupation = Writer
| notable_works = ''[[War and Peace]]'', ''[[Anna Karenina]]''
}}
'''Leo Tolstoy''' (9 September 1828 – 20 November 1910) was a Russian writer, widely counted among the masters of the [[novel]]. He was born at Yasnaya Polyana, his family's estate south of [[Moscow]], and served in the army of [[Russia]]. In later life the novelist preached simple living and non-violence. Tolstoy never met his great contemporary [[Fyodor Dostoevsky|Dostoevsky]].

== Works ==
* ''[[War and Peace]]'' (1869)
* ''[[Anna Karenina]]'' (1878)
* ''[[The Death of Ivan Ilyich]]'' (1886)
* ''[[Resurrection (novel)|Resurrection]]'' (1899)

[[Category:Russian writers]]
[[de:Lew Nikolajewitsch Tolstoi]] [[es:León Tolstói]]</text></revision></page>

<page><title>War and Peace</title><ns>0</ns><id>113</id>
<revision><id>1113</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox book
| name = War and Peace
| author = [[Leo Tolstoy]]
| language = Russian
| published = 1869
}}
'''''War and Peace''''' is a [[novel]] by [[Leo Tolstoy]], published in full in 1869. It follows several noble families of [[Russia]] through the wars against [[Napoleon]], from 1805 to the burning of [[Moscow]] in 1812 and the retreat of the army of [[France]]. Its main characters are Pierre Bezukhov, Andrei Bolkonsky and Natasha Rostova. Between chapters of the story, [[Leo Tolstoy|Tolstoy]] argues that great men do not control history. Prokofiev turned the book into an [[opera]].

[[Category:Works by Leo Tolstoy]]</text></revision></page>

<page><title>Anna Karenina</title><ns>0</ns><id>114</id>
<revision><id>1114</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox book
| name = Anna Karenina
| author = [[Leo Tolstoy]]
| language = Russian
| published = 1878
}}
'''''Anna Karenina''''' is a [[novel]] by [[Leo Tolstoy|Tolstoy]], published as a book in 1878. It tells of a married woman who leaves her husband for an army officer, Count Vronsky, and is shut out of high society in [[Moscow]] and Saint Petersburg. A second story follows the landowner Levin, who resembles the author, as he farms in rural [[Russia]]. The writer began it a few years after finishing ''[[War and Peace]]'', and [[Fyodor Dostoevsky|Dostoevsky]] praised it highly.

[[Category:Works by Leo Tolstoy]]</text></revision></page>

<page><title>The Death of Ivan Ilyich</title><ns>0</ns><id>115</id>
<revision><id>1115</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''''The Death of Ivan Ilyich''''' is a short [[novel]] by [[Leo Tolstoy]], published in 1886. Its hero is a successful judge who has spent his career in the [[court]]s of [[Russia]], caring for little but rank and comfort. When he falls ill, he slowly sees that his life has been empty, and only a peasant servant treats him with honest pity. [[Tolstoy]] wrote the story after the religious crisis that followed ''[[Anna Karenina]]''. The book is often read by students of medicine.

[[Category:Works by Leo Tolstoy]]</text></revision></page>

<page><title>Novel</title><ns>0</ns><id>116</id>
<revision><id>1116</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''novel''' is a long work of fiction written in prose and usually published as a book. It tells a story through characters, plot and setting, and is often divided into chapters. The form flourished in [[Europe]] in the nineteenth century, with authors such as Jane Austen in [[United Kingdom|Britain]], Victor Hugo in [[France]], and [[Leo Tolstoy|Tolstoy]] and [[Fyodor Dostoevsky|Dostoevsky]] in [[Russia]]. Many novels, including ''[[Anna Karenina]]'', first reached their readers in parts, in a literary magazine.

[[Category:Literature]]</text></revision></page>

<page><title>Fyodor Dostoevsky</title><ns>0</ns><id>117</id>
<revision><id>1117</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Fyodor Dostoevsky
| birth_date = {{birth date|1821|11|11}}
| birth_place = [[Moscow]]
| death_date = {{death date|1881|2|9}}
| occupation = Writer
}}
'''Fyodor Dostoevsky''' (11 November 1821 – 9 February 1881) was a Russian writer whose [[novel]]s explore guilt, faith and freedom. He was born in [[Moscow]]. In 1849 a military [[court]] sentenced him to death for joining a radical circle, but he was sent to prison in Siberia instead. His books include ''[[Crime and Punishment]]'' and ''The Brothers Karamazov''. The author lost much of his [[money]] by gambling. With [[Leo Tolstoy|Tolstoy]], he is the most widely read novelist of [[Russia]].

[[Category:Russian writers]]</text></revision></page>

<page><title>Napoleon</title><ns>0</ns><id>118</id>
<revision><id>1118</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox person
| name = Napoleon Bonaparte
| birth_date = {{birth date|1769|8|15}}
| birth_place = Ajaccio, Corsica
| death_date = {{death date|1821|5|5}}
| occupation = General, emperor
}}
'''Napoleon Bonaparte''' (15 August 1769 – 5 May 1821) was a French general who became emperor of [[France]]. He was born in Corsica and crowned in [[Paris]] in 1804. He reformed French [[law]], and his armies defeated [[Austria]] and conquered much of [[Europe]]. In 1812 the emperor invaded [[Russia]] and reached [[Moscow]], but lost most of his soldiers in a campaign that [[Leo Tolstoy|Tolstoy]] describes in ''[[War and Peace]]''. Napoleon was finally beaten at Waterloo in 1815.

[[Category:People]]</text></revision></page>

<page><title>Law</title><ns>0</ns><id>119</id>
<revision><id>1119</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Law''' is the system of rules that a state makes and enforces. Criminal law punishes offences such as theft, while civil law settles disputes over contracts, property and [[loan]]s. Parliaments pass statutes, judges apply them in [[court]], and [[lawyer]]s who belong to the [[Bar (law)|bar]] argue for each side. The legal codes of much of [[Europe]] descend from those of ancient [[Rome]] and of [[Napoleon]]. The common law of England and the [[United States]] rests more on earlier judgments.

[[Category:Law]]</text></revision></page>

<page><title>Lawyer</title><ns>0</ns><id>120</id>
<revision><id>1120</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''lawyer''' or '''attorney''' is a person trained to give advice on the [[law]] and to speak for clients in [[court]]. Lawyers draft contracts and wills, prosecute or defend people accused of crime, and advise companies such as [[bank]]s. In the [[United States]] a graduate must usually pass an examination to be admitted to the [[Bar (law)|bar]]. In most of the [[United Kingdom]] the legal profession is divided into solicitors and barristers. Many judges begin their careers as lawyers.

[[Category:Law]]</text></revision></page>

<page><title>Bar (law)</title><ns>0</ns><id>121</id>
<revision><id>1121</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">In [[law]], the '''bar''' is the body of [[lawyer]]s who are allowed to plead cases in [[court]]. The name comes from the railing that separates the public from the judge, jury and advocates in a courtroom. In England a new barrister is called to the bar by one of four ancient societies in [[London]]. In the [[United States]] each state, such as [[California]], holds its own bar examination. An attorney who breaks the rules of the legal profession can be disbarred.

[[Category:Law]]</text></revision></page>

<page><title>Court</title><ns>0</ns><id>122</id>
<revision><id>1122</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''court''' is a public body that decides disputes according to the [[law]]. At a trial a judge, sometimes with a jury, hears witnesses and weighs the evidence. Each side is usually represented by a [[lawyer]] who is a member of the [[Bar (law)|bar]]. A criminal court may sentence a guilty person to prison, while a civil court may order the payment of [[money]]. The loser can often appeal to a higher court, such as the Supreme Court of the [[United States]].

[[Category:Law]]</text></revision></page>

<page><title>Apple</title><ns>0</ns><id>123</id>
<revision><id>1123</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{About|the fruit|the company|Apple Inc.}}
The '''apple''' is a round, crisp [[fruit]] with red, green or yellow skin. It grows on a tree whose wild ancestor still lives in the mountains of Central Asia. Thousands of varieties are raised in orchards, above all in China, the [[United States]] and [[Europe]]. The trees blossom in spring and the harvest ripens in autumn. Apples are eaten raw, often with [[cheese]], baked in pies and in the strudel of [[Austria]], or pressed for juice, which ferments into cider much as grapes make [[wine]].

[[Category:Fruits]]
[[de:Kulturapfel]] [[es:Manzana]]</text></revision></page>

<page><title>Fruit</title><ns>0</ns><id>124</id>
<revision><id>1124</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''fruit''' is the part of a flowering plant that holds its seeds. In cooking, the word means the sweet, juicy kinds that people eat, such as the [[apple]], the banana, the orange and the grape, from which [[wine]] is made. The tomato on a [[pizza]] is a fruit to a botanist, and so is the berry of the [[coffee]] bush. Ripe fruit is a food rich in sugar and vitamins. In the [[rainforest]], birds and [[mammal]]s eat it and spread the seeds of the trees.

[[Category:Fruits]]</text></revision></page>

<page><title>Bread</title><ns>0</ns><id>125</id>
<revision><id>1125</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Bread''' is a food made by baking a dough of flour and [[water]]. The flour is most often ground from [[wheat]], though rye and maize are also used. Yeast, the same fungus that ferments [[beer]], fills the dough with gas and makes the loaf rise before it goes into the oven. Well-known kinds include the baguette of [[France]] and the flat naan of [[India]]. People eat bread with butter or [[cheese]], and it forms the base of a [[pizza]].

[[Category:Foods]]
[[de:Brot]] [[es:Pan]]</text></revision></page>

<page><title>Wheat</title><ns>0</ns><id>126</id>
<revision><id>1126</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Wheat''' is a cereal grass grown for its grain, one of the main foods of the world along with [[rice]] and maize. Farmers first sowed it in the Middle East about ten thousand years ago. The grain is milled into flour for [[bread]], pasta and [[pizza]], and some is brewed into [[beer]]. Its gluten makes dough stretch. The crop grows best in open fields with a mild climate, and the largest harvests come from China, [[India]], [[Russia]] and the [[United States]].

[[Category:Foods]]</text></revision></page>

<page><title>Rice</title><ns>0</ns><id>127</id>
<revision><id>1127</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Rice''' is a cereal grain and the staple food of about half the people in the world. It was first farmed in China. The crop is usually planted in fields that farmers [[flood]] with shallow [[water]], often on the plain of a [[river]] or on hillside terraces like those of [[Java]]. [[India]], China and [[Indonesia]] are among the largest growers. Unlike [[wheat]], rice is mostly boiled and eaten whole rather than ground into flour. In [[Italy]] it is cooked as risotto.

[[Category:Foods]]</text></revision></page>

<page><title>Cheese</title><ns>0</ns><id>128</id>
<revision><id>1128</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Cheese''' is a food made from the milk of cows, goats, sheep or other [[mammal]]s. The milk is curdled, and the solid curds are drained, salted and often left to ripen for months. There are hundreds of kinds, including Brie from [[France]], Cheddar from [[United Kingdom|Britain]] and mozzarella from [[Italy]], which is melted on [[pizza]]. Cheese keeps far longer than fresh milk and is rich in fat and protein. It is often eaten with [[bread]], [[apple]]s or a glass of [[wine]].

[[Category:Foods]]</text></revision></page>

<page><title>Pizza</title><ns>0</ns><id>129</id>
<revision><id>1129</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Pizza''' is a dish of flat [[bread]] topped with tomato and [[cheese]] and baked in a very hot oven. Its dough is made from [[wheat]] flour, [[water]], salt and yeast. The modern form arose in Naples, in southern [[Italy]], as a cheap street food. Emigrants took the recipe to the [[United States]] and [[Brazil]], and restaurants now serve it almost everywhere, often with [[beer]]. Cooks add toppings such as ham, mushrooms and olives, and the meal is usually cut into slices.

[[Category:Foods]] [[Category:Articles needing sources]]</text></revision></page>

<page><title>Coffee</title><ns>0</ns><id>130</id>
<revision><id>1130</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Coffee''' is a drink brewed with hot [[water]] from the roasted seeds of a tropical [[fruit]]. It contains caffeine, which keeps people awake. The plant comes from Ethiopia, and Dutch traders grew so much of it on [[Java]] that the island's name became a word for the drink. Today [[Brazil]] produces the most beans. In [[Italy]] people take a small cup of espresso standing at a [[Bar (establishment)|bar]], while [[Vienna]] and [[Seattle]] are both known for their cafés.

[[Category:Drinks]]
[[de:Kaffee]] [[es:Café]]</text></revision></page>

<page><title>Beer</title><ns>0</ns><id>131</id>
<revision><id>1131</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Beer''' is an alcoholic drink brewed from grain, [[water]], hops and yeast. The grain is usually malted barley, though [[wheat]] and [[rice]] are also used, and the hops give a bitter taste. People have brewed it for thousands of years, about as long as they have baked [[bread]]. The two main kinds are ale and lager. Beer generally holds less alcohol than [[wine]]. It is sold in bottles and cans, or poured from a tap in a [[Bar (establishment)|bar]] or [[pub]].

[[Category:Drinks]]</text></revision></page>

<page><title>Wine</title><ns>0</ns><id>132</id>
<revision><id>1132</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Wine''' is an alcoholic drink made by fermenting the juice of grapes or, less often, another [[fruit]]. Red wine takes its colour from the skins, which are removed early to make white. It may age for years in a barrel or bottle. [[Italy]], [[France]] and Spain are the largest producers, and vineyards also thrive in [[California]] and along the [[Danube]]. People drink it with meals and with [[cheese]], or order it by the glass at a [[Bar (establishment)|bar]].

[[Category:Drinks]]</text></revision></page>

<page><title>Bar (establishment)</title><ns>0</ns><id>133</id>
<revision><id>1133</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">A '''bar''' is a business that serves alcoholic drinks such as [[beer]], [[wine]] and cocktails. It takes its name from the long counter across which the bartender hands each glass to the customers. The traditional bar of the [[United Kingdom]] is the '''pub''', which often serves food as well. In [[Italy]] a bar sells mainly [[coffee]]. Many bars offer live [[music]] in the evening. In most countries the [[law]] requires a licence and sets a lowest age for drinking.

[[Category:Drinks]]</text></revision></page>

<page><title>United States</title><ns>0</ns><id>134</id>
<revision><id>1134</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox country
| name = United States
| capital = Washington, D.C.
| currency = Dollar
| language = English
}}
The '''United States''' is a country of fifty states in North America. It declared independence from [[United Kingdom|Britain]] in 1776. Its capital is Washington, D.C., its largest city is New York, and its most populous state is [[California]]. Other cities include [[Seattle]], [[San Francisco]] and [[Charlotte, North Carolina|Charlotte]]. America has one of the largest economies in the world, with companies such as [[Apple Inc.|Apple]], [[Amazon (company)|Amazon]], [[Ford Motor Company|Ford]] and [[Bank of America]]. Jazz and [[rock music]] both began there.

[[Category:Countries]]
[[de:Vereinigte Staaten]] [[es:Estados Unidos]]</text></revision></page>

<page><title>United Kingdom</title><ns>0</ns><id>135</id>
<revision><id>1135</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox country
| name = United Kingdom
| capital = [[London]]
| currency = Pound sterling
| language = English
}}
The '''United Kingdom''', often called '''Britain''', is an island country in north-western [[Europe]] made up of England, Scotland, Wales and Northern Ireland. Its capital is [[London]], on the [[River Thames|Thames]]. The state is a monarchy governed through a parliament, and it once ruled an empire that included [[India]]. The Industrial Revolution began there, and cities such as [[Coventry]] later built [[car]]s for makers like [[Jaguar Cars|Jaguar]]. Its currency, the pound, is managed by the [[Bank of England]].

[[Category:Countries in Europe]]</text></revision></page>

<page><title>Austria</title><ns>0</ns><id>136</id>
<revision><id>1136</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox country
| name = Austria
| capital = [[Vienna]]
| currency = Euro
| language = German
}}
'''Austria''' ({{lang|de|Österreich}}) is a country in central [[Europe]] with about nine million people and no coast. Its capital is [[Vienna]], and other cities include Graz, Linz and [[Salzburg]]. The Alps cover much of the land, which borders [[Italy]] to the south, and the [[Danube]] crosses the north. The Habsburg family ruled a large empire from Austria until 1918, when it became a republic. The nation is known for skiing and for the [[music]] of [[Wolfgang Amadeus Mozart|Mozart]], Haydn and Schubert.

[[Category:Countries in Europe]]
[[de:Österreich]] [[es:Austria]]</text></revision></page>

<page><title>Russia</title><ns>0</ns><id>137</id>
<revision><id>1137</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox country
| name = Russia
| capital = [[Moscow]]
| currency = Rouble
| language = Russian
}}
'''Russia''' is the largest country in the world by area, stretching from eastern [[Europe]] across northern Asia to the Pacific. Its capital is [[Moscow]]. Tsars ruled the empire, which defeated [[Napoleon]] in 1812, until the revolution of 1917, and it was then the core of the Soviet Union until 1991. The country exports oil, gas and [[wheat]], and [[tiger]]s live in its far eastern forests. Its literature includes the [[novel]]s of [[Leo Tolstoy|Tolstoy]] and [[Fyodor Dostoevsky|Dostoevsky]].

[[Category:Countries in Europe]]</text></revision></page>

<page><title>Brazil</title><ns>0</ns><id>138</id>
<revision><id>1138</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox country
| name = Brazil
| capital = Brasília
| currency = Real
| language = Portuguese
}}
'''Brazil''' is the largest country in [[South America]], with more than 200 million people. Its capital is Brasília and its largest city is São Paulo. It was a colony of Portugal until 1822, and its language is Portuguese. The [[Amazon River|Amazon]] flows across the north, from the border with [[Peru]] past [[Manaus]] to the sea. The country holds most of the [[Amazon rainforest]] and more [[jaguar]]s than any other. It is the world's leading grower of [[coffee]].

[[Category:Countries in South America]]
[[de:Brasilien]] [[es:Brasil]]</text></revision></page>

<page><title>Peru</title><ns>0</ns><id>139</id>
<revision><id>1139</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox country
| name = Peru
| capital = Lima
| currency = Sol
| language = Spanish, Quechua, Aymara
}}
'''Peru''' is a country on the Pacific coast of [[South America]]. Its capital is Lima. The land has three regions: a desert shore, the high [[Andes]], and the [[Amazon rainforest|Amazon]] lowlands that reach east to [[Brazil]]. The [[Amazon River]] rises in its mountains. Peru was the heart of the Inca empire, which built Machu Picchu, until Spanish soldiers seeking [[gold]] conquered it in the sixteenth century. The republic declared independence in 1821, and now exports copper, fish and [[coffee]].

[[Category:Countries in South America]]</text></revision></page>

<page><title>Indonesia</title><ns>0</ns><id>140</id>
<revision><id>1140</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox country
| name = Indonesia
| capital = [[Jakarta]]
| currency = Rupiah
| language = Indonesian
}}
'''Indonesia''' is a country in south-east Asia made up of about {{formatnum:17000}} islands, including Sumatra, Bali and [[Java]]. It is the fourth most populous nation in the world, and its largest city is [[Jakarta]]. The republic declared independence from the Netherlands in 1945. It has more than a hundred active [[volcano]]es, and its [[rainforest]]s shelter orangutans, [[tiger]]s and [[Python (snake)|pythons]]. Farmers grow [[rice]], [[coffee]] and spices such as nutmeg and cloves, which first drew European traders to the region.

[[Category:Countries in Asia]]</text></revision></page>

<page><title>India</title><ns>0</ns><id>141</id>
<revision><id>1141</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox country
| name = India
| capital = New Delhi
| currency = Rupee
| language = Hindi, English and others
}}
'''India''' is a country in southern Asia with more than 1.4 billion people. Its capital is New Delhi. The Himalayas rise along its northern border, and the plain of the Ganges [[river]] grows [[rice]] and [[wheat]]. Hinduism and [[Buddhism]] both began there. The nation won independence from [[United Kingdom|Britain]] in 1947. It has a large [[software]] industry and manufacturers such as [[Tata Motors]]. Its national animal is the [[tiger]], and wild [[lion]]s and [[leopard]]s also live in the country.

[[Category:Countries in Asia]]</text></revision></page>

<page><title>France</title><ns>0</ns><id>142</id>
<revision><id>1142</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox country
| name = France
| capital = [[Paris]]
| currency = Euro
| language = French
}}
'''France''' is a country in western [[Europe]], between the Atlantic Ocean and the Mediterranean Sea. Its capital is [[Paris]], and its neighbours include Spain, Germany and [[Italy]]. A revolution that began in 1789 overthrew the king and was followed by the empire of [[Napoleon]]. The nation is now a republic led by a president. Its farms produce much [[wheat]], and French cooking is famous for [[bread]], [[cheese]] and [[wine]]. A railway tunnel under the sea links it to the [[UK]].

[[Category:Countries in Europe]]
[[de:Frankreich]] [[es:Francia]]</text></revision></page>

<page><title>Italy</title><ns>0</ns><id>143</id>
<revision><id>1143</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox country
| name = Italy
| capital = [[Rome]]
| currency = Euro
| language = Italian
}}
'''Italy''' is a country in southern [[Europe]], on a peninsula shaped like a boot. Its capital is [[Rome]]. The Alps divide it from [[France]] and [[Austria]], and the south has active [[volcano]]es such as Etna. The Renaissance began in its cities, which also gave the world early [[bank]]s, [[opera]] and the science of [[Galileo Galilei|Galileo]]. The nation was united in 1861 and became a republic in 1946. It is known for pasta, [[pizza]], [[wine]] and [[sports car]]s.

[[Category:Countries in Europe]]</text></revision></page>

<page><title>London</title><ns>0</ns><id>144</id>
<revision><id>1144</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox settlement
| name = London
| country = [[United Kingdom]]
| river = [[River Thames]]
}}
'''London''' is the capital and largest city of the [[United Kingdom]], with about nine million people. The Romans founded it on the north [[Bank (geography)|bank]] of the [[River Thames|Thames]] nearly two thousand years ago. The city is a leading financial centre of [[Europe]], home to the [[Bank of England]], a [[stock market]] and hundreds of foreign [[bank]]s. It opened the first underground railway in 1863. Visitors come for its museums, theatres and [[pub]]s, and the band [[Queen (band)|Queen]] was formed there.

[[Category:Cities in Europe]] [[Category:Capital cities]]
[[de:London]] [[es:Londres]]</text></revision></page>

<page><title>Coventry</title><ns>0</ns><id>145</id>
<revision><id>1145</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox settlement
| name = Coventry
| country = [[United Kingdom]]
}}
'''Coventry''' is a city in central England, about {{convert|140|km|mi}} north-west of [[London]]. It grew rich on cloth in the Middle Ages, and later made watches and bicycles before becoming a centre of the [[car]] industry of the [[United Kingdom]]. [[William Lyons]] moved his firm there in 1928, and [[Jaguar Cars|Jaguar]] built models such as the [[Jaguar E-Type|E-Type]] in the city. Bombing destroyed the old cathedral in 1940, and a new one stands beside its ruins.

[[Category:Cities in Europe]] [[Category:Articles needing sources]]</text></revision></page>

<page><title>Vienna</title><ns>0</ns><id>146</id>
<revision><id>1146</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox settlement
| name = Vienna
| country = [[Austria]]
| river = [[Danube]]
}}
'''Vienna''' ({{lang|de|Wien}}) is the capital and largest city of [[Austria]], with about two million people. It lies on the [[Danube]] in the east of the country, and was for centuries the seat of the Habsburg emperors. The city is famous for [[music]]: [[Wolfgang Amadeus Mozart|Mozart]] and [[Ludwig van Beethoven|Beethoven]] both worked and died there, and its [[opera]] house is among the busiest in [[Europe]]. Its old [[coffee]] houses were meeting places for writers, and [[wine]] is grown within the city limits.

[[Category:Cities in Europe]] [[Category:Capital cities]]
[[de:Wien]] [[es:Viena]]</text></revision></page>

<page><title>Salzburg</title><ns>0</ns><id>147</id>
<revision><id>1147</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox settlement
| name = Salzburg
| country = [[Austria]]
| river = Salzach
}}
'''Salzburg''' is a city in [[Austria]], at the edge of the Alps near the German border. It stands on both [[Bank (geography)|banks]] of the [[river]] Salzach, below a hilltop fortress, about {{convert|250|km|mi}} west of [[Vienna]]. Its name refers to the salt trade that enriched its ruling archbishops. The town is the birthplace of [[Wolfgang Amadeus Mozart|Mozart]], whose father [[Leopold Mozart|Leopold]] played in the court orchestra. Every summer since 1920, with few breaks, it has held a festival of drama, [[music]] and [[opera]].

[[Category:Cities in Europe]]
[[de:Salzburg]] [[es:Salzburgo]]</text></revision></page>

<page><title>Moscow</title><ns>0</ns><id>148</id>
<revision><id>1148</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox settlement
| name = Moscow
| country = [[Russia]]
| river = Moskva
}}
'''Moscow''' is the capital of [[Russia]] and one of the largest cities in [[Europe]], with about thirteen million people. It was first mentioned in 1147. The Kremlin, the seat of government, stands beside Red Square on the [[Bank (geography)|bank]] of the Moskva [[river]]. Much of the city burned when [[Napoleon]] occupied it in 1812, as told in ''[[War and Peace]]''. [[Fyodor Dostoevsky|Dostoevsky]] was born there, and its Bolshoi Theatre is famous for ballet and [[opera]].

[[Category:Cities in Europe]] [[Category:Capital cities]]</text></revision></page>

<page><title>Paris</title><ns>0</ns><id>149</id>
<revision><id>1149</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox settlement
| name = Paris
| country = [[France]]
| river = Seine
}}
'''Paris''' is the capital and largest city of [[France]]. It grew from an island in the [[river]] Seine, and its left [[Bank (geography)|bank]] has long been the quarter of students and writers. Landmarks include the Louvre museum, the Eiffel Tower of 1889 and the cathedral of Notre-Dame, where [[Napoleon]] was crowned. [[Marie Curie]] did her research in the city. It is among the most visited places in [[Europe]], known for fashion, art, [[opera]] and cafés that serve [[coffee]] on the pavement.

[[Category:Cities in Europe]] [[Category:Capital cities]]
[[de:Paris]] [[es:París]]</text></revision></page>

<page><title>Rome</title><ns>0</ns><id>150</id>
<revision><id>1150</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox settlement
| name = Rome
| country = [[Italy]]
| river = Tiber
}}
'''Rome''' is the capital and largest city of [[Italy]], built on hills along the [[Bank (geography)|banks]] of the Tiber. According to [[Roman mythology]], Romulus founded it in 753 BC. It became the centre of an empire that spread its language and [[law]] over much of [[Europe]]. Ancient remains include the Colosseum, the Forum and the base of the temple of [[Jupiter (mythology)|Jupiter]]. Aqueducts still bring [[water]] to its fountains. The city surrounds the Vatican, the small state ruled by the pope.

[[Category:Cities in Europe]] [[Category:Capital cities]]</text></revision></page>

<page><title>Seattle</title><ns>0</ns><id>151</id>
<revision><id>1151</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox settlement
| name = Seattle
| country = [[United States]]
| state = Washington
}}
'''Seattle''' is a port city in the state of Washington, in the north-west of the [[United States]]. It lies on Puget Sound within sight of Mount Rainier, a [[volcano]]. The town grew on timber and on the Klondike [[gold]] rush, and later on aircraft and [[software]]. [[Jeff Bezos|Bezos]] built [[Amazon (company)|Amazon]] there. The city is also known for its rainy winters, its [[coffee]] shops and [[grunge]], the music of [[Nirvana (band)|Nirvana]] and other local bands.

[[Category:Cities in the United States]]</text></revision></page>

<page><title>San Francisco</title><ns>0</ns><id>152</id>
<revision><id>1152</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox settlement
| name = San Francisco
| country = [[United States]]
| state = [[California]]
}}
'''San Francisco''' is a city on the coast of northern [[California]], in the [[United States]]. It is known for steep hills, fog and the Golden Gate Bridge. The port boomed in the [[gold]] rush of 1849, and was rebuilt after an earthquake and fire in 1906, partly with [[loan]]s from [[Amadeo Giannini|Giannini]], the founder of [[Bank of America]]. [[Steve Jobs]] was born in the city. Many [[software]] and [[Internet]] companies have their offices there or in nearby Silicon Valley.

[[Category:Cities in the United States]]</text></revision></page>

<page><title>Charlotte, North Carolina</title><ns>0</ns><id>153</id>
<revision><id>1153</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox settlement
| name = Charlotte
| country = [[United States]]
| state = North Carolina
}}
'''Charlotte''' is the largest city of North Carolina, in the south-east of the [[United States]]. It was named after the wife of King George III of [[United Kingdom|Britain]]. The discovery of [[gold]] nearby in 1799 led to the first American gold rush, and a mint later coined [[money]] in the town. Today it is a major financial centre with several large [[bank]]s, and the headquarters of [[Bank of America]] is its tallest building. Many [[car]] racing teams are based in the area.

[[Category:Cities in the United States]]</text></revision></page>

<page><title>Jakarta</title><ns>0</ns><id>154</id>
<revision><id>1154</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox settlement
| name = Jakarta
| country = [[Indonesia]]
| island = [[Java]]
}}
'''Jakarta''' is the largest city of [[Indonesia]] and has been the seat of its government since independence. It lies on the north-west coast of [[Java]] and has more than ten million people. Under Dutch rule the port was called Batavia, and shipped spices and [[coffee]] to [[Europe]]. Thirteen [[river]]s cross the low-lying city, which is sinking because so much [[water]] is pumped from the ground, and [[flood]]s are frequent. The country's [[central bank]] and [[stock market]] are based there.

[[Category:Cities]] [[Category:Capital cities]]</text></revision></page>

<page><title>Manaus</title><ns>0</ns><id>155</id>
<revision><id>1155</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox settlement
| name = Manaus
| country = [[Brazil]]
| river = Rio Negro
}}
'''Manaus''' is a city of about two million people in northern [[Brazil]], in the middle of the [[Amazon rainforest]]. It stands on the left [[Bank (geography)|bank]] of the Rio Negro, near the place where that dark [[river]] meets the muddy [[Amazon River|Amazon]]. The rubber trade made the port rich, and its merchants opened a grand [[opera]] house in 1896. Most goods still arrive by boat, and the docks float so that they can rise with the yearly [[flood]].

[[Category:Cities]] [[Category:South America]]</text></revision></page>

<page><title>Java</title><ns>0</ns><id>156</id>
<revision><id>1156</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Other uses}}
{{Infobox islands
| name = Java
| country = [[Indonesia]]
| largest_city = [[Jakarta]]
}}
'''Java''' is an island of [[Indonesia]], between Sumatra and Bali. With about 150 million people it is the most populous island in the world, and its largest city is [[Jakarta]]. A chain of [[volcano]]es runs along it, and their ash makes fertile soil for [[rice]], tea and [[coffee]]. The temple of Borobudur is a monument of [[Buddhism]]. [[Leopard]]s and [[Python (snake)|pythons]] live in the remaining [[rainforest]]. The programming language [[Java (programming language)|Java]] is named after the island's coffee.

[[Category:Landforms]]
[[de:Java (Insel)]] [[es:Java (isla)]]</text></revision></page>

<page><title>California</title><ns>0</ns><id>157</id>
<revision><id>1157</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">{{Infobox settlement
| name = California
| country = [[United States]]
| capital = Sacramento
}}
'''California''' is a state on the Pacific coast of the [[United States]], with about 39 million people. Its capital is Sacramento, and its best-known cities are Los Angeles and [[San Francisco]]. It joined the union in 1850, soon after the discovery of [[gold]]. Its valleys produce much of the country's [[fruit]] and [[wine]], and [[cougar]]s roam its mountains. The state is home to Hollywood and to Silicon Valley, where [[computer]] companies such as [[Apple Inc.|Apple]] and [[Sun Microsystems|Sun]] began.

[[Category:Places]]</text></revision></page>

<page><title>South America</title><ns>0</ns><id>158</id>
<revision><id>1158</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''South America''' is a continent that lies mostly south of the equator, between the Pacific and Atlantic oceans. It has twelve countries, of which [[Brazil]] is the largest. The [[Andes]] run down its western side through [[Peru]] and Chile, and the [[Amazon River|Amazon]] drains a vast [[Amazon rainforest|rainforest]] to the east. Its animals include the [[jaguar]], the llama, the [[capybara]] and the [[anaconda]]. Most people speak Spanish or Portuguese, languages brought by colonists from [[Europe]] in the sixteenth century.

[[Category:South America]]</text></revision></page>

<page><title>Europe</title><ns>0</ns><id>159</id>
<revision><id>1159</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Europe''' is a continent that forms the western end of the Eurasian landmass, with about 745 million people. It reaches from the Atlantic Ocean to the Ural Mountains in [[Russia]]. Its countries include [[France]], [[Italy]], [[Austria]] and the [[United Kingdom]], and among its largest cities are [[Moscow]], [[Paris]] and [[London]]. The Alps are its best-known mountains, and the Volga and the [[Danube]] its longest [[river]]s. Many of its nations belong to the European Union and share a currency, the euro.

[[Category:Europe]]</text></revision></page>

<page><title>List of big cats</title><ns>0</ns><id>160</id>
<revision><id>1160</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">This is a list of [[big cat]]s, grouped by genus.

* ''[[Panthera]]''
** [[Tiger]], of Asia
** [[Lion]], of Africa and [[India]]
** [[Jaguar]], of Central and [[South America]]
** [[Leopard]], of Africa and Asia
** [[Snow leopard]], of Central Asia
* Other genera
** [[Cheetah]], of Africa and Iran
** [[Cougar]], of the Americas

[[Category:Lists]] [[Category:Big cats]]</text></revision></page>

<page><title>List of planets</title><ns>0</ns><id>161</id>
<revision><id>1161</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The [[Solar System]] has eight [[planet]]s, listed here outward from the [[Sun]].

{| class="wikitable"
! Planet !! Kind !! Length of year
|-
| [[Mercury (planet)|Mercury]] || Rocky || 88 days
|-
| [[Venus]] || Rocky || 225 days
|-
| [[Earth]] || Rocky || 365 days
|-
| [[Mars]] || Rocky || 687 days
|-
| [[Jupiter]] || Gas giant || 12 years
|-
| [[Saturn]] || Gas giant || 29 years
|-
| [[Uranus]] || Ice giant || 84 years
|-
| [[Neptune]] || Ice giant || 165 years
|}

[[Category:Lists]] [[Category:Planets]]</text></revision></page>

<page><title>List of capital cities</title><ns>0</ns><id>162</id>
<revision><id>1162</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">This list gives the capitals of some countries in [[Europe]] and [[South America]].

{| class="wikitable"
! Country !! Capital !! Continent
|-
| [[Austria]] || [[Vienna]] || Europe
|-
| [[France]] || [[Paris]] || Europe
|-
| [[Italy]] || [[Rome]] || Europe
|-
| [[Russia]] || [[Moscow]] || Europe
|-
| [[United Kingdom]] || [[London]] || Europe
|-
| [[Brazil]] || [[Brasília]] || South America
|-
| [[Peru]] || [[Lima]] || South America
|}

[[Category:Lists]] [[Category:Capital cities]]</text></revision></page>

<page><title>List of musicians</title><ns>0</ns><id>163</id>
<revision><id>1163</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">This is a list of people known for their [[music]].

== Composers ==
* [[Leopold Mozart]], born in Augsburg
* [[Wolfgang Amadeus Mozart]], born in [[Salzburg]]
* [[Joseph Haydn]], born in Rohrau
* [[Ludwig van Beethoven]], born in Bonn

== Rock musicians ==
* [[Nirvana (band)|Nirvana]]
** [[Kurt Cobain]], singer
** [[Krist Novoselic]], bassist
** [[Dave Grohl]], drummer
* [[Queen (band)|Queen]]
** [[Freddie Mercury]], singer
** [[Brian May]], guitarist

[[Category:Lists]] [[Category:Musicians]]</text></revision></page>

<page><title>List of companies and their founders</title><ns>0</ns><id>164</id>
<revision><id>1164</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">This list gives some well-known companies, each with a founder and the city of its headquarters.

* [[Amazon (company)|Amazon]] – [[Jeff Bezos]], [[Seattle]]
* [[Apple Inc.|Apple]] – [[Steve Jobs]], [[Cupertino]]
* [[Bank of America]] – [[Amadeo Giannini]], [[Charlotte, North Carolina|Charlotte]]
* [[Ford Motor Company|Ford]] – [[Henry Ford]], [[Dearborn]]
* [[Jaguar Cars|Jaguar]] – [[William Lyons]], [[Coventry]]
* [[Microsoft]] – [[Bill Gates]], [[Redmond]]

[[Category:Lists]] [[Category:Companies]]</text></revision></page>

<page><title>Jaguar (disambiguation)</title><ns>0</ns><id>165</id>
<revision><id>1165</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Jaguar''' may refer to:
* [[Jaguar]], a big cat of the Americas
* [[Jaguar Cars]], a British car maker
** [[Jaguar E-Type]], a sports car
** [[Jaguar XJ]], a luxury saloon
** [[Jaguar XK120]], a sports car
{{Disambiguation}}</text></revision></page>

<page><title>Bank (disambiguation)</title><ns>0</ns><id>166</id>
<revision><id>1166</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Bank''' may refer to:
* [[Bank]], a business that keeps and lends money
* [[Central bank]], the manager of a currency
* [[Bank (geography)]], the land beside a river
{{Disambiguation}}</text></revision></page>

<page><title>Amazon</title><ns>0</ns><id>167</id>
<revision><id>1167</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Amazon''' may refer to:
* [[Amazon River]], in South America
* [[Amazon rainforest]], the forest around that river
* [[Amazon (company)]], an online retailer
{{Disambiguation}}</text></revision></page>

<page><title>Mercury</title><ns>0</ns><id>168</id>
<revision><id>1168</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Mercury''' may refer to:
* [[Mercury (planet)]], the planet closest to the Sun
* [[Mercury (element)]], a liquid metal
* [[Mercury (mythology)]], a Roman god
* [[Freddie Mercury]] (1946–1991), a British singer
{{Disambiguation}}</text></revision></page>

<page><title>Python</title><ns>0</ns><id>169</id>
<revision><id>1169</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Python''' may refer to:
* [[Python (snake)]], a large reptile
* [[Python (programming language)]]
* [[Monty Python]], a British comedy group
{{Disambiguation}}</text></revision></page>

<page><title>Java (disambiguation)</title><ns>0</ns><id>170</id>
<revision><id>1170</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Java''' may refer to:
* [[Java]], an island of Indonesia
* [[Java (programming language)]]
* [[Coffee]], in American slang
{{Disambiguation}}</text></revision></page>

<page><title>Apple (disambiguation)</title><ns>0</ns><id>171</id>
<revision><id>1171</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Apple''' may refer to:
* [[Apple]], a fruit
* [[Apple Inc.]], a technology company
{{Disambiguation}}</text></revision></page>

<page><title>Bar</title><ns>0</ns><id>172</id>
<revision><id>1172</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Bar''' may refer to:
* [[Bar (establishment)]], a place that serves drinks
* [[Bar (music)]], a group of beats
* [[Bar (law)]], the legal profession
* [[Bar (unit)]], a unit of pressure
{{Disambiguation}}</text></revision></page>

<page><title>Nirvana (disambiguation)</title><ns>0</ns><id>173</id>
<revision><id>1173</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Nirvana''' may refer to:
* [[Nirvana]], the end of suffering in Buddhism
* [[Nirvana (band)]], an American rock band
{{Disambiguation}}</text></revision></page>

<page><title>Ford</title><ns>0</ns><id>174</id>
<revision><id>1174</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">'''Ford''' may refer to:
* [[Ford Motor Company]], an American car maker
* [[Henry Ford]] (1863–1947), its founder
* A shallow place where a [[river]] can be crossed
{{Disambiguation}}</text></revision></page>

<page><title>Panthera onca</title><ns>0</ns><id>175</id><redirect title="Jaguar" />
<revision><id>1175</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Jaguar]]</text></revision></page>

<page><title>Panthera leo</title><ns>0</ns><id>176</id><redirect title="Lion" />
<revision><id>1176</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Lion]]</text></revision></page>

<page><title>Puma</title><ns>0</ns><id>177</id><redirect title="Cougar" />
<revision><id>1177</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Cougar]]</text></revision></page>

<page><title>Mountain lion</title><ns>0</ns><id>178</id><redirect title="Cougar" />
<revision><id>1178</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Cougar]]</text></revision></page>

<page><title>House cat</title><ns>0</ns><id>179</id><redirect title="Cat" />
<revision><id>1179</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Cat]]</text></revision></page>

<page><title>Anaconda</title><ns>0</ns><id>180</id><redirect title="Green anaconda" />
<revision><id>1180</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Green anaconda]]</text></revision></page>

<page><title>Automobile</title><ns>0</ns><id>181</id><redirect title="Car" />
<revision><id>1181</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Car]]</text></revision></page>

<page><title>Motor car</title><ns>0</ns><id>182</id><redirect title="Automobile" />
<revision><id>1182</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Automobile]]</text></revision></page>

<page><title>Jaguar (car)</title><ns>0</ns><id>183</id><redirect title="Jaguar Cars" />
<revision><id>1183</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Jaguar Cars]]</text></revision></page>

<page><title>E-Type</title><ns>0</ns><id>184</id><redirect title="Jaguar E-Type" />
<revision><id>1184</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Jaguar E-Type]]</text></revision></page>

<page><title>Banking</title><ns>0</ns><id>185</id><redirect title="Bank" />
<revision><id>1185</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Bank]]</text></revision></page>

<page><title>BofA</title><ns>0</ns><id>186</id><redirect title="Bank of America" />
<revision><id>1186</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Bank of America]]</text></revision></page>

<page><title>River bank</title><ns>0</ns><id>187</id><redirect title="Bank (geography)" />
<revision><id>1187</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Bank (geography)]]</text></revision></page>

<page><title>Riverbank</title><ns>0</ns><id>188</id><redirect title="Bank (geography)" />
<revision><id>1188</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Bank (geography)]]</text></revision></page>

<page><title>Thames</title><ns>0</ns><id>189</id><redirect title="River Thames" />
<revision><id>1189</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[River Thames]]</text></revision></page>

<page><title>Amazonia</title><ns>0</ns><id>190</id><redirect title="Amazon rainforest" />
<revision><id>1190</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Amazon rainforest]]</text></revision></page>

<page><title>Amazon.com</title><ns>0</ns><id>191</id><redirect title="Amazon (company)" />
<revision><id>1191</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Amazon (company)]]</text></revision></page>

<page><title>Apple Computer</title><ns>0</ns><id>192</id><redirect title="Apple Inc." />
<revision><id>1192</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Apple Inc.]]</text></revision></page>

<page><title>Galileo</title><ns>0</ns><id>193</id><redirect title="Galileo Galilei" />
<revision><id>1193</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Galileo Galilei]]</text></revision></page>

<page><title>Quasi-stellar object</title><ns>0</ns><id>194</id><redirect title="Quasar" />
<revision><id>1194</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Quasar]]</text></revision></page>

<page><title>Quicksilver</title><ns>0</ns><id>195</id><redirect title="Mercury (element)" />
<revision><id>1195</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Mercury (element)]]</text></revision></page>

<page><title>Mozart</title><ns>0</ns><id>196</id><redirect title="Wolfgang Amadeus Mozart" />
<revision><id>1196</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Wolfgang Amadeus Mozart]]</text></revision></page>

<page><title>Beethoven</title><ns>0</ns><id>197</id><redirect title="Ludwig van Beethoven" />
<revision><id>1197</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Ludwig van Beethoven]]</text></revision></page>

<page><title>Die Zauberflöte</title><ns>0</ns><id>198</id><redirect title="The Magic Flute" />
<revision><id>1198</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[The Magic Flute]]</text></revision></page>

<page><title>Cobain</title><ns>0</ns><id>199</id><redirect title="Kurt Cobain" />
<revision><id>1199</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Kurt Cobain]]</text></revision></page>

<page><title>Farrokh Bulsara</title><ns>0</ns><id>200</id><redirect title="Freddie Mercury" />
<revision><id>1200</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Freddie Mercury]]</text></revision></page>

<page><title>Measure (music)</title><ns>0</ns><id>201</id><redirect title="Bar (music)" />
<revision><id>1201</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Bar (music)]]</text></revision></page>

<page><title>Tolstoy</title><ns>0</ns><id>202</id><redirect title="Leo Tolstoy" />
<revision><id>1202</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Leo Tolstoy]]</text></revision></page>

<page><title>Works of Leo Tolstoy</title><ns>0</ns><id>203</id><redirect title="Leo Tolstoy" />
<revision><id>1203</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Leo Tolstoy#Works]]</text></revision></page>

<page><title>Napoleon Bonaparte</title><ns>0</ns><id>204</id><redirect title="Napoleon" />
<revision><id>1204</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Napoleon]]</text></revision></page>

<page><title>Attorney</title><ns>0</ns><id>205</id><redirect title="Lawyer" />
<revision><id>1205</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Lawyer]]</text></revision></page>

<page><title>Pub</title><ns>0</ns><id>206</id><redirect title="Bar (establishment)" />
<revision><id>1206</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Bar (establishment)]]</text></revision></page>

<page><title>USA</title><ns>0</ns><id>207</id><redirect title="United States" />
<revision><id>1207</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[United States]]</text></revision></page>

<page><title>UK</title><ns>0</ns><id>208</id><redirect title="United Kingdom" />
<revision><id>1208</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[United Kingdom]]</text></revision></page>

<page><title>Wien</title><ns>0</ns><id>209</id><redirect title="Vienna" />
<revision><id>1209</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">#REDIRECT [[Vienna]]</text></revision></page>

<page><title>Category:Contents</title><ns>14</ns><id>210</id>
<revision><id>1210</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">The root of the category tree.</text></revision></page>

<page><title>Category:Nature</title><ns>14</ns><id>211</id>
<revision><id>1211</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Contents]]</text></revision></page>

<page><title>Category:Science</title><ns>14</ns><id>212</id>
<revision><id>1212</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Contents]]</text></revision></page>

<page><title>Category:Technology</title><ns>14</ns><id>213</id>
<revision><id>1213</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Contents]]</text></revision></page>

<page><title>Category:Society</title><ns>14</ns><id>214</id>
<revision><id>1214</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Contents]]</text></revision></page>

<page><title>Category:Culture</title><ns>14</ns><id>215</id>
<revision><id>1215</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Contents]]</text></revision></page>

<page><title>Category:Places</title><ns>14</ns><id>216</id>
<revision><id>1216</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Contents]]</text></revision></page>

<page><title>Category:People</title><ns>14</ns><id>217</id>
<revision><id>1217</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Contents]]</text></revision></page>

<page><title>Category:Lists</title><ns>14</ns><id>218</id>
<revision><id>1218</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Contents]]</text></revision></page>

<page><title>Category:Help</title><ns>14</ns><id>219</id>
<revision><id>1219</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Contents]]</text></revision></page>

<page><title>Category:Animals</title><ns>14</ns><id>220</id>
<revision><id>1220</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Nature]]</text></revision></page>

<page><title>Category:Landforms</title><ns>14</ns><id>221</id>
<revision><id>1221</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Nature]] [[Category:Places]]</text></revision></page>

<page><title>Category:Forests</title><ns>14</ns><id>222</id>
<revision><id>1222</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Nature]]</text></revision></page>

<page><title>Category:Mammals</title><ns>14</ns><id>223</id>
<revision><id>1223</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Animals]]</text></revision></page>

<page><title>Category:Snakes</title><ns>14</ns><id>224</id>
<revision><id>1224</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Animals]]</text></revision></page>

<page><title>Category:Animals of South America</title><ns>14</ns><id>225</id>
<revision><id>1225</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Animals]] [[Category:South America]]</text></revision></page>

<page><title>Category:Big cats</title><ns>14</ns><id>226</id>
<revision><id>1226</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Mammals]]</text></revision></page>

<page><title>Category:Rivers</title><ns>14</ns><id>227</id>
<revision><id>1227</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Landforms]]</text></revision></page>

<page><title>Category:Astronomy</title><ns>14</ns><id>228</id>
<revision><id>1228</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Science]]</text></revision></page>

<page><title>Category:Chemistry</title><ns>14</ns><id>229</id>
<revision><id>1229</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Science]]</text></revision></page>

<page><title>Category:Physics</title><ns>14</ns><id>230</id>
<revision><id>1230</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Science]]</text></revision></page>

<page><title>Category:Scientists</title><ns>14</ns><id>231</id>
<revision><id>1231</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Science]] [[Category:People]]</text></revision></page>

<page><title>Category:Solar System</title><ns>14</ns><id>232</id>
<revision><id>1232</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Astronomy]]</text></revision></page>

<page><title>Category:Galaxies</title><ns>14</ns><id>233</id>
<revision><id>1233</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Astronomy]]</text></revision></page>

<page><title>Category:Planets</title><ns>14</ns><id>234</id>
<revision><id>1234</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Solar System]]</text></revision></page>

<page><title>Category:Chemical elements</title><ns>14</ns><id>235</id>
<revision><id>1235</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Chemistry]]</text></revision></page>

<page><title>Category:Cars</title><ns>14</ns><id>236</id>
<revision><id>1236</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Technology]]</text></revision></page>

<page><title>Category:Computing</title><ns>14</ns><id>237</id>
<revision><id>1237</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Technology]]</text></revision></page>

<page><title>Category:Jaguar car models</title><ns>14</ns><id>238</id>
<revision><id>1238</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Cars]]</text></revision></page>

<page><title>Category:Car manufacturers</title><ns>14</ns><id>239</id>
<revision><id>1239</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Cars]] [[Category:Companies]]</text></revision></page>

<page><title>Category:Programming languages</title><ns>14</ns><id>240</id>
<revision><id>1240</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Computing]]</text></revision></page>

<page><title>Category:Technology companies</title><ns>14</ns><id>241</id>
<revision><id>1241</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Computing]] [[Category:Companies]]</text></revision></page>

<page><title>Category:Computer scientists</title><ns>14</ns><id>242</id>
<revision><id>1242</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Computing]] [[Category:Scientists]]</text></revision></page>

<page><title>Category:Finance</title><ns>14</ns><id>243</id>
<revision><id>1243</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Society]]</text></revision></page>

<page><title>Category:Law</title><ns>14</ns><id>244</id>
<revision><id>1244</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Society]]</text></revision></page>

<page><title>Category:Companies</title><ns>14</ns><id>245</id>
<revision><id>1245</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Society]]</text></revision></page>

<page><title>Category:Religion</title><ns>14</ns><id>246</id>
<revision><id>1246</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Society]]</text></revision></page>

<page><title>Category:Banks</title><ns>14</ns><id>247</id>
<revision><id>1247</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Finance]] [[Category:Companies]]</text></revision></page>

<page><title>Category:Companies of the United States</title><ns>14</ns><id>248</id>
<revision><id>1248</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Companies]]</text></revision></page>

<page><title>Category:Companies of the United Kingdom</title><ns>14</ns><id>249</id>
<revision><id>1249</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Companies]]</text></revision></page>

<page><title>Category:Roman gods</title><ns>14</ns><id>250</id>
<revision><id>1250</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Religion]]</text></revision></page>

<page><title>Category:Music</title><ns>14</ns><id>251</id>
<revision><id>1251</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Culture]]</text></revision></page>

<page><title>Category:Literature</title><ns>14</ns><id>252</id>
<revision><id>1252</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Culture]]</text></revision></page>

<page><title>Category:Foods</title><ns>14</ns><id>253</id>
<revision><id>1253</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Culture]]</text></revision></page>

<page><title>Category:Operas</title><ns>14</ns><id>254</id>
<revision><id>1254</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Music]]</text></revision></page>

<page><title>Category:Musical instruments</title><ns>14</ns><id>255</id>
<revision><id>1255</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Music]]</text></revision></page>

<page><title>Category:Rock music</title><ns>14</ns><id>256</id>
<revision><id>1256</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Music]]</text></revision></page>

<page><title>Category:Musicians</title><ns>14</ns><id>257</id>
<revision><id>1257</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Music]] [[Category:People]]</text></revision></page>

<page><title>Category:Rock bands</title><ns>14</ns><id>258</id>
<revision><id>1258</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Rock music]]</text></revision></page>

<page><title>Category:Rock musicians</title><ns>14</ns><id>259</id>
<revision><id>1259</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Rock music]] [[Category:Musicians]]</text></revision></page>

<page><title>Category:Composers</title><ns>14</ns><id>260</id>
<revision><id>1260</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Musicians]]</text></revision></page>

<page><title>Category:Works by Leo Tolstoy</title><ns>14</ns><id>261</id>
<revision><id>1261</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Literature]]</text></revision></page>

<page><title>Category:Russian writers</title><ns>14</ns><id>262</id>
<revision><id>1262</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Literature]] [[Category:People]]</text></revision></page>

<page><title>Category:Fruits</title><ns>14</ns><id>263</id>
<revision><id>1263</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Foods]]</text></revision></page>

<page><title>Category:Drinks</title><ns>14</ns><id>264</id>
<revision><id>1264</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Foods]]</text></revision></page>

<page><title>Category:Countries</title><ns>14</ns><id>265</id>
<revision><id>1265</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Places]]</text></revision></page>

<page><title>Category:Cities</title><ns>14</ns><id>266</id>
<revision><id>1266</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Places]]</text></revision></page>

<page><title>Category:Europe</title><ns>14</ns><id>267</id>
<revision><id>1267</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Places]]</text></revision></page>

<page><title>Category:South America</title><ns>14</ns><id>268</id>
<revision><id>1268</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Places]]</text></revision></page>

<page><title>Category:Countries in Europe</title><ns>14</ns><id>269</id>
<revision><id>1269</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Countries]] [[Category:Europe]]</text></revision></page>

<page><title>Category:Countries in Asia</title><ns>14</ns><id>270</id>
<revision><id>1270</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Countries]]</text></revision></page>

<page><title>Category:Countries in South America</title><ns>14</ns><id>271</id>
<revision><id>1271</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Countries]] [[Category:South America]]</text></revision></page>

<page><title>Category:Cities in Europe</title><ns>14</ns><id>272</id>
<revision><id>1272</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Cities]] [[Category:Europe]]</text></revision></page>

<page><title>Category:Cities in the United States</title><ns>14</ns><id>273</id>
<revision><id>1273</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Cities]]</text></revision></page>

<page><title>Category:Capital cities</title><ns>14</ns><id>274</id>
<revision><id>1274</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:Cities]]</text></revision></page>

<page><title>Category:Businesspeople</title><ns>14</ns><id>275</id>
<revision><id>1275</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:People]]</text></revision></page>

<page><title>Category:American people</title><ns>14</ns><id>276</id>
<revision><id>1276</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:People]]</text></revision></page>

<page><title>Category:English people</title><ns>14</ns><id>277</id>
<revision><id>1277</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:People]]</text></revision></page>

<page><title>Category:People from Salzburg</title><ns>14</ns><id>278</id>
<revision><id>1278</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">[[Category:People]]</text></revision></page>

<page><title>Category:Articles needing sources</title><ns>14</ns><id>279</id>
<revision><id>1279</id><timestamp>2027-01-01T00:00:00Z</timestamp><model>wikitext</model><format>text/x-wiki</format>
<text xml:space="preserve">__HIDDENCAT__ A maintenance category. [[Category:Help]]</text></revision></page>
</mediawiki>
